extends "../suite.gd"
## Where packs come from, and edits to them.


func firepower() -> float:
	return brevet.stat(2, "firepower", 100)


func test_installed_packs_are_folders_or_zips() -> void:
	write_pack("user://packs/folded", 1)
	var zip := ZIPPacker.new()
	zip.open("user://packs/zipped.zip")
	var files := {"mod.toml": MANIFEST % "zipped", "a.lua": boost(20)}
	for path: String in files:
		zip.start_file(path)
		zip.write_file(files[path].to_utf8_buffer())
		zip.close_file()
	zip.close()
	write_pack("user://elsewhere/loose", 300)
	brevet.packs = [PROBE, "folded", "zipped", "user://elsewhere/loose"]
	begin()
	same(firepower(), 421.0)


func test_a_pck_that_is_loaded_later_holds_packs() -> void:
	write_pack("user://source/extra", 7)
	var pck := PCKPacker.new()
	pck.pck_start("user://extra.pck")
	for file: String in ["mod.toml", "a.lua"]:
		pck.add_file("res://more/extra/" + file, "user://source/extra/" + file)
	pck.flush()
	ProjectSettings.load_resource_pack("user://extra.pck")
	brevet.packs = [PROBE, "res://more/extra/"]
	begin()
	same(firepower(), 107.0)
	brevet.pack_folders = ["res://more"]
	brevet.packs = [PROBE, "extra"]
	begin()
	same(firepower(), 107.0)


func test_a_reload_can_be_asked_for() -> void:
	write_pack("user://edits/asked", 1)
	brevet.packs = [PROBE, "user://edits/asked"]
	begin()
	write("user://edits/asked/a.lua", boost(2))
	same([brevet.reload(), firepower()], [true, 102.0])
	write("user://edits/asked/a.lua", "\ngrant('absent')")
	refused(brevet.reload(), "pack", "a.lua:2")
	var problem: Dictionary = brevet.get_error().problems[0]
	same([problem.pack, problem.file, problem.line, firepower()], ["asked", "a.lua", 2, 102.0])


func test_edits_are_live_without_an_inspector() -> void:
	var news := []
	write_pack("user://edits/live", 1)
	brevet.packs = [PROBE, "user://edits/live"]
	brevet.live_edits = true
	brevet.reloaded.connect(func(_changes: PackedStringArray) -> void: news.append("reloaded"))
	brevet.reload_refused.connect(func(error: Dictionary) -> void: news.append(error.kind))
	begin()
	write("user://edits/live/a.lua", boost(2))
	await until(func() -> bool: return news.size() == 1)
	write("user://edits/live/a.lua", "grant('absent')")
	await until(func() -> bool: return news.size() == 2)
	same([news, firepower()], [["reloaded", "pack"], 102.0])
