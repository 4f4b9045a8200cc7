extends Node2D
## Draws the battle, and its latest news.

const Battle := preload("battle.gd")
const Unit := preload("unit.gd")
const CELL := 40.0
const HOUSES: Array[Color] = [Color("5aa9e6"), Color("e8705a")]
const MOST_NEWS := 3
const HINT := "Edit packs/skirmish/arc.lua and save it: the battle goes on under the new script."

var _news: Array[Dictionary] = [{text = HINT, color = Color.GRAY}]
var _font := ThemeDB.fallback_font

@onready var _battle: Battle = get_parent()


func _ready() -> void:
	_battle.news.connect(_on_news)


func _physics_process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	var field := Battle.FIELD * CELL
	draw_rect(Rect2(Vector2.ZERO, field), Color("26332b"))
	for unit: Unit in _battle.units.values():
		_draw_unit(unit)
	for shot in _battle.shots:
		draw_circle(shot.at * CELL, 2.5, Color.WHEAT)
	for drawing: Dictionary in _battle.drawings:
		_draw_drawing(drawing)
	for line in _news.size():
		var at := Vector2(16, field.y + 28 + 26 * line)
		_write(at, _news[line].text, _news[line].color)


func _on_news(text: String, is_bad: bool) -> void:
	for line in text.split("\n"):
		_news.append({text = line, color = Color.SALMON if is_bad else Color.WHITE_SMOKE})
	_news = _news.slice(-MOST_NEWS)
	print(text)
	queue_redraw()


func _draw_unit(unit: Unit) -> void:
	var color := HOUSES[unit.house]
	draw_set_transform(unit.at * CELL)
	match unit.type:
		"tank":
			draw_rect(Rect2(-14, -10, 28, 20), color)
			draw_circle(Vector2.ZERO, 6, color.darkened(0.4))
		"mortar":
			draw_colored_polygon([Vector2(0, -11), Vector2(12, 10), Vector2(-12, 10)], color)
		_:
			draw_circle(Vector2.ZERO, 8, color)
	draw_rect(Rect2(-14, -19, 28, 4), Color.BLACK)
	draw_rect(Rect2(-14, -19, 28.0 * unit.hp / unit.max_hp, 4), Color.LIGHT_GREEN)
	for rank in unit.rank:
		var y := 19 + 5 * rank
		draw_polyline([Vector2(-6, y), Vector2(0, y - 4), Vector2(6, y)], Color.GOLD, 2)
	draw_set_transform(Vector2.ZERO)


func _draw_drawing(drawing: Dictionary) -> void:
	var color := Color.from_string(drawing.get("color", ""), Color.WHITE)
	var at := _point(drawing.at)
	if drawing.has("to"):
		draw_line(at, _point(drawing.to), color, 2, true)
	elif drawing.has("text"):
		_write(at + Vector2(-24, -26), drawing.text, color)
	else:
		draw_arc(at, drawing.radius * CELL, 0, TAU, 48, color, 1.5, true)


func _point(cells: Array) -> Vector2:
	return Vector2(cells[0], cells[1]) * CELL


func _write(at: Vector2, text: String, color: Color) -> void:
	draw_string(_font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, 15, color)
