extends Node
## The skirmish. Everything that touches Brevet is in this file.

signal news(text: String, is_bad: bool)

const Unit := preload("unit.gd")
const FIELD := Vector2(24, 11)
const ARMY: Array[String] = ["tank", "rifleman", "rifleman", "mortar", "tank", "rifleman"]
const REINFORCE_EVERY := 30
const SHOT_CELLS_A_TICK := 0.8


class Shot:
	var at: Vector2
	var attacker: int
	var victim: int
	var amount: int
	## The bonuses that it left with.
	var carried: String


var units: Dictionary[int, Unit] = {}
var shots: Array[Shot] = []
var drawings: Array = []
## The packs' table `units`.
var figures: Dictionary

var _houses: Array[int] = []
var _dice := RandomNumberGenerator.new()

@onready var brevet: Brevet = $Brevet


func _ready() -> void:
	brevet.answer("unit.hp", func(id: int) -> int: return units[id].hp)
	brevet.answer("unit.max_hp", func(id: int) -> int: return units[id].max_hp)
	brevet.answer("unit.x", func(id: int) -> float: return units[id].at.x)
	brevet.answer("unit.y", func(id: int) -> float: return units[id].at.y)
	brevet.answer("unit.nearby", _nearby)
	brevet.answer("base_stat", _base_stat)
	brevet.answer("use_data", _use_data)
	brevet.command.connect(_on_command)
	brevet.notice.connect(func(it: Dictionary) -> void: news.emit(it.text, it.kind != "print"))
	brevet.reloaded.connect(_on_reloaded)
	brevet.reload_refused.connect(_on_error)
	brevet.failed.connect(_on_error)
	if not brevet.start():
		set_physics_process(false)
		return

	_dice.seed = brevet.seed
	_houses = [brevet.add_house("blue"), brevet.add_house("red")]
	for type in ARMY:
		for house in _houses:
			_spawn(type, house)
	brevet.obey()


func _physics_process(_delta: float) -> void:
	brevet.advance()
	brevet.obey()
	for unit: Unit in units.values():
		_act(unit)
	for shot: Shot in shots.duplicate():
		_fly(shot)
	if brevet.get_tick() % REINFORCE_EVERY == 0:
		_reinforce()
	brevet.obey()

	for unit: Unit in units.values():
		if unit.hp == 0:
			# The dead had to be answered for until their commands were obeyed.
			units.erase(unit.id)
		else:
			unit.rank = brevet.get_rank(unit.id)
	drawings = brevet.report("drawings")


func _use_data(data: Dictionary) -> String:
	var table: Dictionary = data.get("units", {})
	for type in ARMY:
		for key: String in ["hp", "damage", "reload", "range", "speed"]:
			var figure: Variant = table.get(type, {}).get(key)
			if not (figure is int or figure is float) or figure <= 0:
				return "`units.%s.%s` must be a number above 0" % [type, key]
	figures = table
	return ""


func _base_stat(id: int, stat: String, _weapon: String) -> Variant:
	return figures[units[id].type].get(stat)


func _nearby(id: int, cells: float, _filter: Variant) -> Array:
	var is_near := func(other: int) -> bool:
		return other != id and units[other].hp > 0 and _between(id, other) <= cells
	return units.keys().filter(is_near)


func _between(a: int, b: int) -> float:
	return units[a].at.distance_to(units[b].at)


func _on_command(word: String, args: Dictionary, cause: BrevetCause) -> void:
	match word:
		"unit.heal":
			var unit := units[args.unit]
			unit.hp = clampi(unit.hp + args.hp, unit.hp, unit.max_hp)
		"world.damage":
			_hit(args.attacker, units[args.victim], args.amount, cause)


func _on_reloaded(changes: PackedStringArray) -> void:
	for unit: Unit in units.values():
		unit.max_hp = ceili(figures[unit.type].hp)
		unit.hp = mini(unit.hp, unit.max_hp)
	news.emit("Reloaded: " + "; ".join(changes), false)


func _on_error(error: Dictionary) -> void:
	news.emit(error.text, true)


func _reinforce() -> void:
	for house in _houses:
		var army := units.values().filter(func(it: Unit) -> bool: return it.house == house)
		if army.size() < ARMY.size():
			_spawn(ARMY[_dice.randi() % ARMY.size()], house)


func _spawn(type: String, house: int) -> void:
	var unit := Unit.new()
	unit.id = brevet.spawn(type, house, "reinforcement")
	unit.type = type
	unit.house = house
	unit.at = Vector2(1 + house * (FIELD.x - 2), _dice.randf_range(1, FIELD.y - 1))
	unit.max_hp = ceili(figures[type].hp)
	unit.hp = unit.max_hp
	units[unit.id] = unit


func _act(unit: Unit) -> void:
	var enemy: Unit = unit.nearest_enemy(units.values())
	if unit.hp == 0 or not enemy:
		return
	var own: Dictionary = figures[unit.type]
	unit.loaded += brevet.stat(unit.id, "fire_rate", 100) / 100
	if _between(unit.id, enemy.id) > brevet.stat(unit.id, "range", own.range):
		var step := brevet.stat(unit.id, "speed", own.speed) / Engine.physics_ticks_per_second
		unit.at = unit.at.move_toward(enemy.at, step)
	elif unit.loaded >= own.reload:
		unit.loaded = 0
		var shot := Shot.new()
		shot.at = unit.at
		shot.attacker = unit.id
		shot.victim = enemy.id
		shot.amount = int(own.damage * brevet.stat(unit.id, "firepower", 100) / 100)
		shot.carried = brevet.carry(unit.id, "damage_dealt")
		shots.append(shot)


func _fly(shot: Shot) -> void:
	var victim: Unit = units.get(shot.victim)
	if not victim or victim.hp == 0:
		shots.erase(shot)
		return
	shot.at = shot.at.move_toward(victim.at, SHOT_CELLS_A_TICK)
	if shot.at == victim.at:
		shots.erase(shot)
		_hit(shot.attacker, victim, shot.amount, "weapon", shot.carried)


func _hit(attacker: Variant, victim: Unit, amount: int, cause: Variant, carried := "") -> void:
	var fields := {attacker = attacker, victim = victim.id, amount = amount}
	var hit: Variant = brevet.before("damage_dealt", fields, cause, carried)
	if hit == null:
		return
	var share := brevet.stat(victim.id, "vulnerability", 100) / 100
	hit.lost = clampi(int(hit.amount * share), 0, victim.hp)
	victim.hp -= hit.lost
	if victim.hp == 0:
		brevet.despawn(victim.id)
	brevet.emit("damage_dealt", hit, cause, carried)
