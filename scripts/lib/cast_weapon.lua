-- For a cast with the params `weapons` and `range`, which takes the place of those weapons' shots.
-- The unit hunts and takes orders as with any weapon, and casts only at what the weapon could harm.
local aim = require("lib.aim")

local cast_weapon = {}

---@param self Bonus
---@param target Unit
---@param unasked boolean?
local function suits(self, target, unasked)
  for _, id in ipairs(self.params.weapons) do
    if id == self.unit.primary or id == self.unit.secondary then return aim.suits(id, target, unasked) end
  end
  return not self.params.weapons[1]
end

---The bonus's `before` handlers.
---@param is_free (fun(self: Bonus): boolean)? whether it casts with no order to
---@param still_shoots string? a kind of target that gets the shot after all
---@return BonusBefore
function cast_weapon.before(is_free, still_shoots)
  return {
    weapon_fired = function(self, shot)
      local target = shot.target
      if not table.find(self.params.weapons, shot.weapon) or not target then return end
      if target.type.kind == still_shoots and suits(self, target) then return end
      shot:cancel()
      local is_wanted = self.unit.order == "attack" or not is_free or is_free(self)
      if is_wanted and self.unit:can_cast(self.name, target) and suits(self, target) then
        self.unit:cast(self.name, target)
      end
    end,
    cast = function(self, cast)
      if cast.name == self.name and cast.target and not suits(self, cast.target) then cast:cancel() end
    end,
  }
end

---What the cast's `auto` offers.
---@param self Bonus
---@param cells number how far to look if there is no weapon to do the hunting
---@return Unit[]
function cast_weapon.targets(self, cells)
  if not self.params.weapons[1] then return self.unit:nearby(cells, { side = "enemy" }) end
  local found = {}
  if self.unit.order then return found end
  for _, enemy in ipairs(self.unit:nearby(self.params.range, { side = "enemy" })) do
    if suits(self, enemy, true) then table.insert(found, enemy) end
  end
  return aim.nearest_first(self.unit, found)
end

return cast_weapon
