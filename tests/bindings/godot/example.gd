extends SceneTree
## Runs in a copy of examples/godot-host, and edits its pack while it fights.
##
## With `-- FILE` it edits nothing, and saves a picture of the battle there instead.

const ARC := "res://packs/skirmish/arc.lua"
const MOST_TICKS := 15 * 600

var _battle: Node
var _good: Array[String] = []
var _bad: Array[String] = []


func _initialize() -> void:
	_battle = load("res://skirmish.tscn").instantiate()
	_battle.news.connect(
		func(text: String, is_bad: bool) -> void: (_bad if is_bad else _good).append(text)
	)
	root.add_child(_battle)
	await process_frame
	var args := OS.get_cmdline_user_args()
	var fault: String = await _photograph(args[0]) if args else await _edit()
	print(fault)
	quit(0 if fault == "ok" else 1)


func _shows(color: String) -> bool:
	return _battle.drawings.any(func(it: Dictionary) -> bool: return it.get("color") == color)


func _has_news(news: Array[String], part: String) -> bool:
	return part in "\n".join(news)


func _until(is_done: Callable) -> bool:
	var last: int = _battle.brevet.get_tick() + MOST_TICKS
	while _battle.brevet.get_tick() < last:
		await physics_frame
		if is_done.call():
			return true
		# Time for the files to be looked at, however fast the ticks go.
		OS.delay_msec(1)
	return false


func _replace(path: String, old: String, new: String) -> void:
	var text := FileAccess.get_file_as_string(path).replace(old, new)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _edit() -> String:
	if not await _until(func() -> bool: return _shows("cyan") and _shows("gold")):
		return "no arc and promotion were drawn"
	_replace(ARC, '"cyan"', '"magenta"')
	if not await _until(_shows.bind("magenta")) or not _has_news(_good, "Reloaded") or _bad:
		return "the edit was not taken up: %s" % [_bad]

	_replace(ARC, "damage_dealt", "damage_delt")
	if not await _until(_has_news.bind(_bad, "arc.lua:")):
		return "the broken edit was not refused"
	await _until(func() -> bool: return not _shows("magenta"))
	if not await _until(_shows.bind("magenta")):
		return "the last good script did not go on"

	_replace("res://packs/skirmish/data/units.toml", "hp = 300", "hp = 333")
	_replace(ARC, "damage_delt", "damage_dealt")
	var is_new := func(it: RefCounted) -> bool: return it.max_hp == 333
	var is_live := await _until(func() -> bool: return _battle.units.values().any(is_new))
	return "ok" if is_live else "the new figures were not taken up"


func _photograph(file: String) -> String:
	var is_veteran := func(it: RefCounted) -> bool: return it.rank >= 2
	var is_busy := func() -> bool:
		return _shows("cyan") and _shows("gold") and _battle.units.values().any(is_veteran)
	if not await _until(is_busy):
		return "nothing was worth a picture"
	await RenderingServer.frame_post_draw
	return "ok" if root.get_texture().get_image().save_png(file) == OK else "it was not saved"
