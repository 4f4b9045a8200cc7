extends RefCounted
## What the game knows of one unit.

var id: int
var type: String
var house: int
## In cells.
var at: Vector2
var hp: int
var max_hp: int
var rank: int
## It fires when this reaches its type's `reload`.
var loaded: float


func nearest_enemy(units: Array) -> RefCounted:
	var nearest: RefCounted = null
	for other: RefCounted in units:
		if other.house != house and other.hp > 0:
			if not nearest or at.distance_to(other.at) < at.distance_to(nearest.at):
				nearest = other
	return nearest
