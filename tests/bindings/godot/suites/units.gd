extends "../suite.gd"
## Houses, units, casts and the questions about them.


func test_houses_count_from_0_and_units_from_1() -> void:
	brevet.start()
	same(brevet.add_house("red", "north"), 0)
	same(brevet.add_house_with("blue", "", {"level": 2}), 1)
	same(
		brevet.report("houses"),
		[
			{"id": 0, "name": "red", "faction": "north", "props": {}},
			{"id": 1, "name": "blue", "props": {"level": 2}}
		]
	)
	same([brevet.spawn("tank", 1, "scenario", 2), brevet.get_rank(1)], [1, 2])
	same(brevet.report_on("bonuses", Brevet.as_house(1)), [])
	same(brevet.report_on("bonuses", 1).size(), 2)


func test_a_unit_is_promoted_replaced_given_away_and_ended() -> void:
	begin()
	brevet.add_xp(1, 12, "test")
	brevet.replace(2, "tank", "test")
	brevet.set_house(1, 1, "test")
	brevet.set_rank(2, 2, "test")
	brevet.obey()
	var tank := {"alive": true, "type": "tank", "house": 1, "children": []}
	same(brevet.get_unit(1), tank.merged({"rank": 1, "xp": 12, "next_rank_xp": 30}))
	same(brevet.get_unit(2), tank.merged({"rank": 2, "xp": 30}))
	brevet.despawn(1)
	same([brevet.is_alive(1), brevet.is_alive(2)], [false, true])


func test_a_stat_has_its_bonuses_and_the_games_base() -> void:
	var asked := []
	var base := func(...args: Array) -> int:
		asked.append(args)
		return 20
	brevet.answer("base_stat", base)
	begin()
	same([brevet.stat(1, "firepower", 10), brevet.stat(2, "firepower", 10)], [15.0, 10.0])
	same(brevet.report_on("modifiers", [1, "firepower"])[0].percent, 50)
	same(brevet.eval("unit:stat('firepower')", 1), [30])
	same(asked[-1], [1, "firepower", ""])


func test_a_status_lasts_for_its_ticks_or_until_it_is_removed() -> void:
	begin()
	brevet.add_status(1, "disarmed", "test")
	brevet.add_status(2, "disarmed", "test", 2)
	for wanted: bool in [true, false]:
		brevet.advance()
		brevet.obey()
		same([brevet.has_status(1, "disarmed"), brevet.has_status(2, "disarmed")], [true, wanted])
	brevet.remove_status(1, "disarmed", "test")
	same(brevet.has_status(1, "disarmed"), false)


func test_a_cast_is_made_by_order_or_by_itself() -> void:
	brevet.answer("unit.nearby", func(...args: Array) -> Array: return [args[0], 2])
	begin()
	same(brevet.cast(1, "probe.gift", 2, "player"), true)
	brevet.obey()
	brevet.autocast(1, false, "player")
	brevet.obey()
	same(commands.size(), 1)
	brevet.autocast(1, true, "computer")
	brevet.obey()
	same([commands[0][1], commands[1][1]], [{"unit": 2, "hp": 7}, {"unit": 2, "hp": 7}])


func test_a_cast_at_a_point_takes_time_and_can_be_broken_off() -> void:
	begin()
	brevet.cast(2, "probe.flare", [0, 0], "player")
	brevet.obey()
	same(brevet.report_on("casting", 2), "probe.flare")
	brevet.interrupt(2, "player")
	brevet.obey()
	same(brevet.report_on("casting", 2), null)
	brevet.cast(2, "probe.flare", Vector2(1.5, 4), "player")
	for _tick in 2:
		brevet.obey()
		brevet.advance()
	brevet.obey()
	same(brevet.report("drawings")[0].at, [1.5, 4])


func test_the_game_has_its_say_in_a_cast() -> void:
	begin()
	same(brevet.check_cast(1, "probe.gift", 2), true)
	# Of the two units, 3 cells apart, it makes 6.
	brevet.answer("distance", func(...at: Array) -> float: return 2 * absf(at[2] - at[0]))
	same([brevet.check_cast(1, "probe.gift", 2), brevet.get_error()], [false, {}])
	brevet.answer("why_not_target", func(...args: Array) -> String: return "is %s" % [args])
	same([brevet.check_cast(1, "probe.gift", 2), brevet.get_error().kind], [false, "refused"])
	contains(brevet.get_error().text, "is [0, 2, false]")
	brevet.answer("why_not_target", func(..._args: Array) -> String: return "")
	brevet.answer("why_not_aim", func(unit: int) -> String: return "is blind as %d" % unit)
	same([brevet.cast(1, "probe.gift", 2, "player"), brevet.get_error().kind], [false, "refused"])
	contains(brevet.get_error().text, "is blind as 1")
	refused(brevet.cast(1, "probe.gif", 2, "player"), "usage", "probe.gif")
	same(brevet.call_word("unit.is_enemy", [1, Brevet.as_unit(2)]), true)
	brevet.answer("allied", func(a: int, b: int) -> bool: return a + b == 1)
	same(brevet.call_word("unit.is_enemy", [1, Brevet.as_unit(2)]), false)
