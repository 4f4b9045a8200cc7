extends Node
## What each test starts from: a node on the pack `probe`, and ways to check things.

const PROBE := "res://packs/probe"
const MANIFEST := 'name = "%s"\nversion = "1.0.0"\napi = 1\n'

var brevet := Brevet.new()
## Each command's name, args and cause.
var commands: Array[Array] = []
var failures: Array[Dictionary] = []
## What Godot has logged. Whatever a test leaves in it fails the test.
var logged: Array[String]

var _faults: Array[String] = []
var _checks := 0


func _ready() -> void:
	add_child(brevet)
	brevet.game = PROBE + "/game.toml"
	brevet.packs = [PROBE]
	brevet.answer("unit.hp", func(unit: int) -> int: return 10 * unit)
	brevet.answer("unit.x", func(unit: int) -> int: return 3 * unit)
	brevet.answer("unit.y", func(_unit: int) -> float: return 0.0)
	brevet.command.connect(func(...command: Array) -> void: commands.append(command))
	brevet.failed.connect(func(error: Dictionary) -> void: failures.append(error))


## Unit 1 is a tank of the house 0, and unit 2 a truck of the house 1.
func begin() -> void:
	brevet.start()
	brevet.spawn("tank", brevet.add_house("red"), "scenario")
	brevet.spawn("truck", brevet.add_house("blue"), "scenario")
	brevet.obey()


func hit(amount: int) -> Dictionary:
	return {"attacker": 1, "victim": 2, "amount": amount, "lost": amount}


## Unlike `==`, it tells an int from a float.
func same(got: Variant, wanted: Variant) -> void:
	_check(_spelt(got) == _spelt(wanted), "got %s, not %s" % [_spelt(got), _spelt(wanted)])


func contains(text: String, part: String) -> void:
	_check(part in text, "`%s` is not in: %s" % [part, text])


## The last call gave nothing, and told of its failure once, in both ways.
func refused(result: Variant, kind: String, part: String) -> void:
	_check(not result, "a call that failed gave %s" % [result])
	same(failures, [brevet.get_error()])
	failures.clear()
	same(brevet.get_error().get("kind"), kind)
	contains(brevet.get_error().get("text", ""), part)


func was_logged(part: String) -> void:
	contains("\n".join(logged), part)
	logged.clear()


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## A pack that adds so much to every unit's firepower.
func write_pack(folder: String, firepower: int) -> void:
	write(folder + "/mod.toml", MANIFEST % folder.get_file())
	write(folder + "/a.lua", boost(firepower))


func boost(firepower: int) -> String:
	return 'bonus("a", { stats = { firepower = { add = %d } } })\ngrant("a")\n' % firepower


func until(is_done: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 20_000
	while not is_done.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	_check(is_done.call(), "it waited in vain")


func verdict() -> Array[String]:
	_check(_checks > 0, "it checked nothing")
	same(failures, [])
	return _faults + logged


func _check(holds: bool, fault: String) -> void:
	_checks += 1
	if not holds:
		var frames := get_stack().filter(
			func(it: Dictionary) -> bool: return "suites/" in it.source
		)
		_faults.append("line %s: %s" % [frames[0].line if frames else "?", fault])


func _spelt(value: Variant) -> String:
	return JSON.stringify(value)
