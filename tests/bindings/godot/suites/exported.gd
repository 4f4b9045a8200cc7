extends "../suite.gd"
## Runs from the .pck that Godot has exported, with no project folder.


func test_the_packs_are_inside_and_not_on_the_disk() -> void:
	same(FileAccess.file_exists("res://project.godot"), false)
	begin()
	# The truck is in `probe/data`, and the 5 in `tools/lib`.
	same(
		[brevet.get_unit(2).type, brevet.before("damage_dealt", hit(1), "weapon").amount],
		["truck", 6]
	)


func test_an_installed_pack_builds_on_one_inside() -> void:
	write("user://packs/mod/mod.toml", MANIFEST % "mod" + '[dependencies]\nprobe = "1"\n')
	write("user://packs/mod/a.lua", 'grant("probe.gun", { to = "truck" })')
	brevet.packs = [PROBE, "mod"]
	begin()
	same(brevet.stat(2, "firepower", 100), 150.0)
