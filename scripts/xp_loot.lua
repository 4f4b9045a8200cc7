---@param earner Unit?
---@param victim Unit
---@return number
local function loot(earner, victim)
  if not earner or not earner:is_enemy(victim) or victim.type.tags.animal then return 0 end
  return victim.type.props.xp_loot or victim.type.cost
end

rule("xp_loot", {
  summary = "A kill earns the victim's `xp_loot`; with `per_hit`, each hit earns its share",
  params = { per_hit = false },
  on = {
    unit_destroyed = function(self, death)
      local xp = loot(death.killer, death.unit)
      if xp > 0 and not self.params.per_hit then death.killer:add_xp(xp) end
    end,
    damage_dealt = function(self, hit)
      local xp = self.params.per_hit and loot(hit.attacker, hit.victim) or 0
      if xp <= 0 then return end
      -- XP is whole. Taking the difference of what is left loses no fraction between hits.
      local function left_at(hp)
        return math.ceil(xp * hp / hit.victim.max_hp)
      end
      hit.attacker:add_xp(left_at(hit.victim.hp + hit.lost) - left_at(hit.victim.hp))
    end,
  },
})
