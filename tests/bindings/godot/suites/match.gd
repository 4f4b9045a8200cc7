extends "../suite.gd"
## A match's options, its life from start to save, and what it tells.


func test_options_reach_the_scripts_and_the_fingerprint() -> void:
	begin()
	var plain := brevet.fingerprint()
	var makeup: String = brevet.report("makeup")
	brevet.settings = {"probe.gun.extra": 9}
	brevet.without = ["probe.patch"]
	begin()
	same(brevet.before("damage_dealt", hit(1), "weapon").amount, 10)
	same(brevet.report_on("bonuses", 2).size(), 1)
	same([plain.length(), plain == brevet.fingerprint()], [16, false])
	same(brevet.report_on("differences", makeup).size(), 2)


func test_a_limit_stops_a_script() -> void:
	const LOOP := "for _ = 1, 5000 do end return 1"
	begin()
	same(brevet.eval(LOOP), [1])
	brevet.limits = {"handler_fuel": 2000}
	begin()
	refused(brevet.eval(LOOP), "pack", "fuel")


func test_the_seed_decides_the_luck_and_a_restart_clears_the_field() -> void:
	const ROLL := "math.random(1e9)"
	begin()
	var first: Array = brevet.eval(ROLL)
	brevet.advance()
	same(brevet.restart(), true)
	same([brevet.get_tick(), brevet.report("units"), brevet.eval(ROLL)], [0, [], first])
	brevet.seed = -1
	brevet.restart()
	same(brevet.eval(ROLL) == first, false)


func test_a_save_brings_the_state_back_as_text_or_as_bytes() -> void:
	begin()
	var checksum := brevet.checksum()
	var save := brevet.save()
	for form: Variant in [save, save.to_utf8_buffer()]:
		brevet.advance()
		brevet.add_xp(1, 4, "test")
		brevet.obey()
		same(brevet.checksum() == checksum, false)
		same(brevet.restore(form), true)
		same([brevet.get_tick(), brevet.get_unit(1).xp, brevet.checksum()], [0, 0, checksum])


func test_the_description_is_a_game_toml_that_starts_the_same_match() -> void:
	write("user://described.toml", brevet.describe())
	begin()
	var fingerprint := brevet.fingerprint()
	brevet.game = "user://described.toml"
	begin()
	same(brevet.fingerprint(), fingerprint)


func test_the_data_arrives_with_whole_numbers_as_ints() -> void:
	var seen := []
	brevet.answer("use_data", func(data: Dictionary) -> void: seen.append(data))
	begin()
	same(seen, [{"units": {"truck": {"kind": "vehicle", "cost": 50, "hp": 60, "load": 1.5}}}])


func test_notices_come_by_themselves_even_in_a_pause() -> void:
	var texts := []
	brevet.notice.connect(func(it: Dictionary) -> void: texts.append([it.kind, it.text]))
	begin()
	brevet.trace(true)
	brevet.emit("damage_dealt", hit(1), "weapon")
	brevet.trace(false)
	get_tree().paused = true
	await until(func() -> bool: return ["event", "damage_dealt"] in texts)
	get_tree().paused = false


func test_the_game_can_warn_a_modder() -> void:
	brevet.command.connect(brevet.ignored.bind("it is full").unbind(3))
	begin()
	brevet.emit("damage_dealt", hit(1), "weapon")
	brevet.obey()
	brevet.poll()
	was_logged("it is full")
	brevet.report_dropped("weapon", "ray", 3, "the ray is gone")
	same(brevet.report("dropped")[0].holders, 3)
	brevet.poll()
	was_logged("the ray is gone")


func test_work_is_billed_and_timed() -> void:
	begin()
	brevet.profile(true)
	brevet.answer("unit.hp", func(_unit: int) -> int: return int(brevet.charge(5000, null)))
	brevet.emit("damage_dealt", hit(1), "weapon")
	brevet.obey()
	var is_gun := func(it: Dictionary) -> bool: return it.bonus == "probe.gun"
	var fuel: int = brevet.report("work").filter(is_gun)[0].fuel
	same(fuel >= 5000, true)
	brevet.charge(700, commands[0][2])
	same(brevet.report("work").filter(is_gun)[0].fuel, fuel + 700)
	same(brevet.report("timings").filter(is_gun)[0].calls, 1)
