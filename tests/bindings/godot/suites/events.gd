extends "../suite.gd"
## Events, commands, answers and causes, and the values that cross in them.


func test_before_amends_a_copy_of_the_fields_or_cancels() -> void:
	const FIELDS := {&"attacker": 1, "victim": 2, "amount": 10}
	const AMENDED := {"attacker": 1, "victim": 2, "amount": 15, "lost": null}
	begin()
	same(brevet.is_heard("damage_dealt"), true)
	same(brevet.before("damage_dealt", FIELDS, "weapon"), AMENDED)
	same(brevet.before("damage_dealt", PackedInt32Array([1, 2, 10]), &"weapon"), AMENDED)
	same(brevet.before("damage_dealt", [null, 2, 10], "weapon").amount, 10)
	same([brevet.before("damage_dealt", hit(13), "weapon"), brevet.get_error()], [null, {}])


func test_commands_wait_for_obey_and_name_their_arguments() -> void:
	begin()
	brevet.emit("damage_dealt", hit(1), "weapon")
	same(commands, [])
	brevet.obey()
	same(commands[0].slice(0, 2), ["unit.heal", {"unit": 1, "hp": 20}])
	same(commands[1].slice(0, 2), ["unit.heal", {"unit": 2, "hp": 1}])
	brevet.call_word("unit.follow", [1, Brevet.as_unit(2)])
	brevet.obey()
	same(commands[2][1], {"self": 1, "unit": 2})


func test_a_handler_spawns_on_the_terms_that_the_cause_carries() -> void:
	var spawn := func(_word: String, args: Dictionary, cause: BrevetCause) -> void:
		brevet.spawn(args.type, args.house, cause)
	brevet.command.connect(spawn)
	begin()
	brevet.eval(
		"world.spawn('truck', unit.house, 1, 2.5, { parent = unit, rank = 2, facing = 90 })", 2
	)
	brevet.obey()
	same(commands[0][1], {"type": "truck", "house": 1, "x": 1.0, "y": 2.5, "facing": 90})
	same([brevet.get_rank(3), brevet.get_unit(3).parent, brevet.get_unit(2).children], [2, 2, [3]])


func test_a_handler_may_emit_and_obey_and_commands_stay_in_order() -> void:
	var depths := []
	var again := func(...command: Array) -> void:
		if commands.size() == 1:
			brevet.emit("damage_dealt", [null, 2, 1, 1], command[2])
			brevet.obey()
		depths.append(commands.size())
	brevet.command.connect(again)
	begin()
	brevet.emit("damage_dealt", hit(1), "weapon")
	brevet.obey()
	same(depths, [1, 2, 3])


func test_a_cause_can_be_kept_renamed_and_saved() -> void:
	begin()
	brevet.emit("damage_dealt", hit(1), "weapon")
	brevet.eval("unit:replace_with('tank', true)", 2)
	brevet.obey()
	var cause: BrevetCause = commands[0][2]
	same([cause.get_name(), cause.get_unit(), cause.is_script()], ["probe.gun", 1, true])
	same(cause.then("blast").get_name(), "blast")
	same([commands[2][2].is_promotion(), commands[2][2].is_morph()], [true, false])
	same(BrevetCause.from_text("{") == null, true)

	# A chain that goes on from the saved cause is the one that goes on from the cause itself.
	var ends := []
	for start: Variant in [cause, BrevetCause.from_text(cause.to_text()), "probe.gun"]:
		brevet.emit("damage_dealt", hit(1), start)
		brevet.obey()
		ends.append(commands[-1][2].to_text())
	same([ends[0] == ends[1], ends[0] == ends[2]], [true, false])


func test_a_shot_keeps_the_bonuses_that_it_left_with() -> void:
	begin()
	var carried := brevet.carry(1, "damage_dealt")
	brevet.despawn(1)
	brevet.obey()
	same(brevet.before("damage_dealt", hit(10), "weapon").amount, 10)
	same(brevet.before("damage_dealt", hit(10), "weapon", carried).amount, 15)
	same(brevet.emit("damage_dealt", hit(10), "weapon", carried), true)


func test_an_answer_is_converted_by_its_declared_type() -> void:
	brevet.answer("house.leader", func(house: int) -> Variant: return 2 if house == 0 else null)
	brevet.answer("unit.maker", func(_unit: int) -> int: return 1)
	brevet.answer("world.prize", func() -> String: return "Truck")
	brevet.answer("world.notes", func() -> Dictionary: return {7: "é", "by": Brevet.as_unit(2)})
	begin()
	same(
		brevet.eval("unit.house.leader.hp, unit.maker.name, world.prize.cost", 1), [20, "blue", 50]
	)
	same(brevet.eval("world.notes[7], world.notes.by.hp"), ["é", 20])
	same([brevet.call_word("house.leader", [0]), brevet.call_word("house.leader", [1])], [2, null])


func test_an_answer_may_read_from_the_node() -> void:
	var hp := func(unit: int) -> float:
		return brevet.stat(unit, "firepower", 10) + brevet.report("units").size()
	brevet.answer("unit.hp", hp)
	begin()
	same(brevet.call_word("unit.hp", [1]), 17)


func test_any_event_can_be_raised_for_scripts() -> void:
	begin()
	var fields := {"attacker": Brevet.as_unit(1), "victim": Brevet.as_unit(2), "amount": 1}
	same(brevet.raise("damage_dealt", fields.merged({"lost": 1, "killed": false})).amount, 6)
