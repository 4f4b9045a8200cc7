---`percent` percent of `amount`, made whole the way the game's own `[combat]` data rounds.
---@param amount number
---@param percent number
---@return integer
return function(amount, percent)
  local combat = world.data.combat
  local half = combat and combat.rounding == "nearest" and 50 or 0
  return math.floor((amount * percent + half) / 100)
end
