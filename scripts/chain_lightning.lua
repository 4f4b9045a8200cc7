---@param unit Unit
---@return boolean
local function exposed(unit)
  local cloaked = unit:has_status("hidden") and not unit:has_status("revealed")
  return not (cloaked or unit.airborne or unit.type.tags.disguised)
end

bonus("chain_lightning", {
  summary = "Each shot jumps once from its target to another enemy nearby",
  params = { reach = 2 / 3 }, -- of the weapon's range
  on = {
    weapon_fired = function(self, zap)
      if not zap.target or zap.cause == self.name then return end -- a bolt never jumps again
      local reach = self.unit:stat("range", zap.weapon) * self.params.reach
      local best, best_score = nil, -math.huge
      for _, enemy in ipairs(zap.target:nearby(reach, { side = "enemy", of = self.unit })) do
        -- Lightning likes what is dear and close to the shooter, give or take half.
        local score = enemy.type.cost / (math.floor(self.unit:distance_to(enemy)) + 1) * math.random(50, 150)
        if score > best_score and exposed(enemy) and zap.target:distance_to(enemy) <= reach then
          best, best_score = enemy, score
        end
      end
      if best then self.unit:fire(best, { weapon = zap.weapon, from = zap.target }) end
    end,
  },
})
