extends "../suite.gd"
## What a game can do wrong. None of it may crash, or leave a change half made.


func hits() -> int:
	var is_gun := func(it: Dictionary) -> bool: return it.name == "probe.gun"
	return brevet.report_on("bonuses", 1).filter(is_gun)[0].state.hits


## The gun's handler asks for `unit.hp` and is undone. The truck's still heals it.
func fails_only_its_handler(part: String) -> void:
	refused(brevet.emit("damage_dealt", hit(1), "weapon"), "callback", part)
	brevet.obey()
	same([hits(), commands.size(), commands[0][1]], [0, 1, {"unit": 2, "hp": 1}])
	same(brevet.report("notices")[0].kind, "failed")


func test_a_call_needs_a_match() -> void:
	refused(brevet.advance(), "handle", "call `start` first")
	begin()
	same([brevet.is_running(), brevet.stop(), brevet.is_running()], [true, true, false])
	refused(brevet.save(), "handle", "call `start` first")


func test_wrong_names_ids_and_values_change_nothing() -> void:
	begin()
	var checksum := brevet.checksum()
	var endless := []
	endless.append(endless)
	var gone := Node.new()
	var holds_freed := [1, 2, gone, 1]
	gone.free()
	refused(brevet.emit("damage_delt", hit(1), "weapon"), "usage", "damage_dealt")
	refused(brevet.emit("damage_dealt", {"victm": 2}, "weapon"), "usage", "victim")
	refused(brevet.emit("damage_dealt", [1, "two", 1, 1], "weapon"), "usage", "must be a unit")
	refused(brevet.emit("damage_dealt", [1, 9, 1, 1], "weapon"), "usage", "no unit 9")
	refused(brevet.emit("damage_dealt", [1, -2, 1, 1], "weapon"), "usage", "out of range")
	refused(brevet.emit("damage_dealt", [1, 2, NAN, 1], "weapon"), "usage", "finite")
	refused(brevet.emit("damage_dealt", [1, 2, 1 << 60, 1], "weapon"), "usage", "too large")
	refused(brevet.emit("damage_dealt", [1, 2, 1, 1, 1], "weapon"), "usage", "too many")
	refused(brevet.emit("damage_dealt", endless, "weapon"), "usage", "hold itself")
	refused(brevet.emit("damage_dealt", holds_freed, "weapon"), "usage", "an Object")
	refused(brevet.emit("damage_dealt", 5, "weapon"), "usage", "Dictionary or an Array")
	refused(brevet.emit("damage_dealt", hit(1), null), "usage", "not null")
	refused(brevet.emit("damage_dealt", hit(1), self), "usage", "BrevetCause")
	refused(brevet.emit("damage_dealt", hit(1), "weapon", "junk"), "usage", "carried")
	refused(brevet.raise("damage_dealt", {1.5: 1}), "usage", "a key must be")
	refused(brevet.raise("damage_dealt", {"amount": Color.RED}), "usage", "Color")
	refused(brevet.spawn("tank", 5, "test"), "usage", "5")
	refused(brevet.spawn("tank", 0, "test", -1), "usage", "a rank")
	refused(brevet.despawn((1 << 32) + 1), "usage", "out of range")
	refused(brevet.stat(1, "firepowr", 1), "usage", "firepower")
	refused(brevet.report("casts"), "usage", "takes a unit or a house")
	refused(brevet.call_word("unit.hp", 1), "usage", "Array")
	refused(brevet.answer("unit.hpp", hits), "usage", "unit.hp")
	refused(brevet.answer("alied", hits), "usage", "allied")
	refused(brevet.answer("unit.hp", Callable()), "usage", "not valid")
	refused(brevet.attach(70000), "usage", "a port")
	refused(brevet.restore(5), "usage", "a save is")
	refused(brevet.restore(brevet.save().left(-20)), "save", "the saved game")
	endless.clear()
	brevet.obey()
	same([brevet.checksum(), commands], [checksum, []])
	brevet.despawn(2)
	refused(brevet.add_xp(2, 1, "test"), "usage", "despawned")


func test_bytes_that_are_not_utf8_are_refused() -> void:
	const BAD: PackedByteArray = [0x6e, 0xff, 0xfe]
	begin()
	refused(brevet.restore(BAD), "save", "not a Brevet save")
	FileAccess.open("user://bad.toml", FileAccess.WRITE).store_buffer(BAD)
	brevet.game = "user://bad.toml"
	refused(brevet.start(), "pack", "not UTF-8")


func test_a_start_that_fails_leaves_the_match_before_it() -> void:
	begin()
	brevet.limits = {"handler_fuell": 1}
	refused(brevet.start(), "usage", "fuel")
	brevet.limits = {}
	brevet.answer("use_data", func(_data: Dictionary) -> String: return "too few trucks")
	refused(brevet.start(), "callback", "too few trucks")
	brevet.packs = ["res://packs/absent"]
	refused(brevet.start(), "pack", "res://packs/absent")
	brevet.game = "res://absent.toml"
	refused(brevet.start(), "io", "res://absent.toml")
	brevet.game = ""
	refused(brevet.start(), "usage", "`game`")
	same(brevet.report("units"), [1, 2])


func test_an_answer_to_no_word_is_found_at_the_start() -> void:
	brevet.answer("unit.health", hits)
	refused(brevet.start(), "usage", "unit.health")


func test_a_script_error_in_an_answer_is_not_taken_for_0() -> void:
	var table := {}
	brevet.answer("unit.hp", func(unit: int) -> int: return table[unit])
	begin()
	fails_only_its_handler("misuse.gd:")
	was_logged("Dictionary")


func test_an_earlier_script_error_is_not_held_against_an_answer() -> void:
	var table := {}
	begin()
	(func() -> int: return table[1]).call()
	was_logged("Dictionary")
	same(brevet.call_word("unit.hp", [2]), 20)


func test_an_answer_of_the_wrong_type() -> void:
	brevet.answer("unit.hp", func(_unit: int) -> String: return "many")
	brevet.answer("base_stat", func(..._args: Array) -> String: return "much")
	begin()
	fails_only_its_handler("must be a number")
	refused(brevet.eval("unit:stat('firepower')", 1), "callback", "must return a number")


func test_an_answer_that_takes_other_arguments() -> void:
	brevet.answer("unit.hp", func() -> int: return 1)
	begin()
	fails_only_its_handler("1 argument(s) with the values [2]")
	was_logged("too many arguments")


func test_an_answer_of_a_freed_object() -> void:
	var gone := Node.new()
	brevet.answer("unit.hp", gone.get_child_count)
	gone.free()
	begin()
	fails_only_its_handler("freed")


func test_a_word_that_nothing_answers() -> void:
	begin()
	refused(brevet.eval("world.prize"), "callback", "nothing answers it")


func test_an_answer_may_not_change_the_match() -> void:
	var meddle := func(_unit: int) -> int:
		for call: Callable in [brevet.advance, brevet.obey, brevet.start, brevet.stop, brevet.save]:
			refused(call.call(), "reentered", "inside a callback")
		refused(brevet.despawn(1), "reentered", "inside a callback")
		return 4
	begin()
	brevet.answer("unit.hp", meddle)
	same([brevet.call_word("unit.hp", [1]), brevet.get_tick(), brevet.is_alive(1)], [4, 0, true])


func test_an_answer_frees_the_node() -> void:
	begin()
	var free_node := func(_unit: int) -> int:
		brevet.free()
		return 4
	brevet.answer("unit.hp", free_node)
	brevet.emit("damage_dealt", hit(1), "weapon")
	same(is_instance_valid(brevet), false)


## Godot itself refuses to free what is emitting a signal.
func test_a_handler_tries_to_free_the_node() -> void:
	begin()
	brevet.command.connect(func(..._command: Array) -> void: brevet.free())
	brevet.emit("damage_dealt", hit(1), "weapon")
	brevet.obey()
	was_logged("locked")
	same(commands.size(), 2)


func test_a_handler_stops_the_match() -> void:
	begin()
	brevet.command.connect(brevet.stop.unbind(3))
	brevet.emit("damage_dealt", hit(1), "weapon")
	same([brevet.obey(), commands.size()], [true, 1])


func test_a_script_error_in_a_handler_loses_no_other_command() -> void:
	begin()
	brevet.command.connect(func(...command: Array) -> void: print(command[1].absent))
	brevet.emit("damage_dealt", hit(1), "weapon")
	brevet.obey()
	was_logged("absent")
	same(commands.size(), 2)


func test_a_failure_in_the_handler_of_failures_is_logged() -> void:
	brevet.failed.connect(brevet.save.unbind(1))
	refused(brevet.advance(), "handle", "call `start` first")
	was_logged("no match is running")
