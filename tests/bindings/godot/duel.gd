extends SceneTree
## The twin of ../duel.rs, which describes it: `godot --headless -s duel.gd -- play FILE`.

const MAX_HP := 200
const SEED := 7
const SAVE_AT := 150
const END_AT := 300

var _brevet := Brevet.new()
## By id, from 1. The dead have 0.
var _hp: Array[int] = []
var _healed := 0
var _dice := 1
var _has_failed := false


func _initialize() -> void:
	var line := _run(OS.get_cmdline_user_args())
	_brevet.free()
	if line and not _has_failed:
		print(line)
	quit(0 if line and not _has_failed else 1)


func _run(args: PackedStringArray) -> String:
	match Array(args):
		["play", var file]:
			_start("duel")
			_line_up(12)
			_play_until(SAVE_AT)
			FileAccess.open(file, FileAccess.WRITE).store_string(_save())
		["resume", var file]:
			_start("duel")
			_load(FileAccess.get_file_as_string(file))
		["time"]:
			_start("leech")
			return "%.0f %d" % [_time(), _healed]
		_:
			printerr("usage: duel.gd play FILE | resume FILE | time")
			return ""
	_play_until(END_AT)
	return _brevet.checksum()


func _fail(problem: Dictionary) -> void:
	printerr(problem.text)
	_has_failed = true


func _start(pack: String) -> void:
	var folder := ProjectSettings.globalize_path("res://").path_join("..")
	_brevet.game = folder.path_join("duel/game.toml")
	_brevet.packs = [folder.path_join(pack)]
	_brevet.seed = SEED
	_brevet.answer("unit.hp", func(unit: int) -> int: return _hp[unit - 1])
	_brevet.answer("unit.max_hp", func(_unit: int) -> int: return MAX_HP)
	_brevet.answer("unit.nearby", _living.unbind(3))
	_brevet.answer("unit.softness", _brevet.stat.bind("vulnerability", 100))
	_brevet.command.connect(_on_command)
	_brevet.failed.connect(_fail)
	_brevet.notice.connect(_fail)
	_brevet.start()


func _living() -> Array:
	return range(1, _hp.size() + 1).filter(func(unit: int) -> bool: return _hp[unit - 1] > 0)


func _line_up(tanks: int) -> void:
	var houses := [_brevet.add_house("red"), _brevet.add_house("blue")]
	for tank in tanks:
		_spawn("tank", houses[tank % 2], "scenario")
	_brevet.obey()


func _spawn(type: String, house: int, cause: Variant) -> void:
	_brevet.spawn(type, house, cause)
	_hp.append(MAX_HP)


func _hit(attacker: Variant, victim: int, amount: int, cause: Variant) -> void:
	var hit: Variant = _brevet.before("damage_dealt", [attacker, victim, amount], cause)
	if hit != null:
		hit.lost = clampi(hit.amount, 0, _hp[victim - 1])
		_hp[victim - 1] -= hit.lost
		if _hp[victim - 1] == 0:
			_brevet.despawn(victim)
		_brevet.emit("damage_dealt", hit, cause)


func _on_command(word: String, args: Dictionary, cause: BrevetCause) -> void:
	match word:
		"unit.heal":
			_hp[args.unit - 1] = mini(MAX_HP, _hp[args.unit - 1] + args.hp)
			_healed += args.hp
		"world.damage":
			_hit(args.attacker, args.victim, args.amount, cause)
		"world.spawn":
			_spawn(args.type, args.house, cause)


func _play_until(last: int) -> void:
	while _brevet.get_tick() < last and not _has_failed:
		_brevet.advance()
		_brevet.obey()
		var living := _living()
		var tick := _brevet.get_tick()
		var attacker: int = living[tick % living.size()]
		var victim: int = living[(tick * 7 + 3) % living.size()]
		if attacker != victim:
			_hit(attacker, victim, int(_brevet.stat(attacker, "firepower", 100) / 10), "weapon")
			_brevet.obey()
	_brevet.poll()


func _save() -> String:
	return "%s\n%s" % [" ".join(_hp.map(str)), _brevet.save()]


func _load(save: String) -> void:
	var parts := save.split("\n", true, 1)
	for hp in parts[0].split(" "):
		_hp.append(hp.to_int())
	_brevet.restore(parts[1])
	_brevet.obey()


func _below(bound: int) -> int:
	_dice = (_dice * 1_664_525 + 1_013_904_223) & 0xffff_ffff
	return (_dice >> 8) % bound


func _time() -> float:
	const UNITS := 1000
	const EVENTS := 20_000
	const ROUNDS := 15
	_line_up(UNITS)
	var times: Array[float] = []
	for _round in ROUNDS:
		_brevet.advance()
		var started := Time.get_ticks_usec()
		for _event in EVENTS:
			var attacker := 1 + _below(UNITS)
			var victim := 1 + _below(UNITS)
			_hp[victim - 1] = 1 + _below(MAX_HP)
			var lost := 1 + _below(50)
			_brevet.emit("damage_dealt", [attacker, victim, lost, lost], "weapon")
			_brevet.obey()
		times.append((Time.get_ticks_usec() - started) * 1000.0 / EVENTS)
	times.sort()
	return times[0]
