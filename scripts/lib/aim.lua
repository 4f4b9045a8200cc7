-- What a weapon of the data works on, for abilities that go by a weapon's figures.
local aim = {}

---@param classes string[] kinds, tags or types
---@param type UnitType
local function includes(classes, type)
  for _, class in ipairs(classes) do
    if class == type.kind or class == type.id or type.tags[class] then return true end
  end
  return false
end

---Whether a weapon can harm a unit, at any range.
---@param id string
---@param target Unit
---@param unasked boolean? whether it must also be a target that a unit picks by itself
function aim.suits(id, target, unasked)
  local weapon, type = world.data.weapons[id], target.type
  local warhead = weapon.warhead and world.data.warheads[weapon.warhead] or {}
  local layer = target.airborne and "air" or type.kind == "ship" and "water" or "land"
  return (not weapon.targets or table.find(weapon.targets, layer) ~= nil)
    and (not weapon.only or not weapon.only[1] or includes(weapon.only, type))
    and not includes(weapon.except or {}, type)
    and ((warhead.versus or {})[type.armor] or 100) > 0
    and (not unasked or ((warhead.engage or {})[type.armor] or "freely") == "freely")
end

---Whether a unit sees an enemy within reach of a weapon, which it need not carry.
---@param unit Unit
---@param id string
---@param cells number? the weapon's `range` if not given
function aim.finds(unit, id, cells)
  local weapon = world.data.weapons[id]
  if not weapon then return false end
  for _, enemy in ipairs(unit:nearby(cells or weapon.range or 5, { side = "enemy" })) do
    local is_seen = not enemy:has_status("hidden") or enemy:has_status("revealed")
    if is_seen and aim.suits(id, enemy, true) then return true end
  end
  return false
end

---Sorts units in place, the nearest first.
---@param unit Unit
---@param others Unit[]
function aim.nearest_first(unit, others)
  local distance = {}
  for _, other in ipairs(others) do
    distance[other.id] = unit:distance_to(other)
  end
  table.sort(others, function(a, b)
    if distance[a.id] == distance[b.id] then return a.id < b.id end
    return distance[a.id] < distance[b.id]
  end)
  return others
end

return aim
