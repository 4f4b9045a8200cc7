---Harm from a script, such as radiation, has that script's full name as its cause, and no direction.
---@param hit BeforeDamageDealt
local function is_shot(hit)
  return hit.attacker and not hit.cause:find(".", 1, true)
end

bonus("rear_armour", {
  summary = "Takes double damage from behind",
  params = { behind = 135 },
  before = {
    damage_taken = function(self, hit)
      if is_shot(hit) and self.unit:angle_to(hit.attacker) >= self.params.behind then
        hit.amount = hit.amount * 2
      end
    end,
  },
})

bonus("cover", {
  summary = "Takes half damage with sandbags between it and the shooter",
  before = {
    damage_taken = function(self, hit)
      for _, bags in ipairs(self.unit:nearby(1.5, { type = "sandbags" })) do
        if is_shot(hit) and bags:distance_to(hit.attacker) <= self.unit:distance_to(hit.attacker) - 0.5 then
          hit.amount = hit.amount / 2
          return
        end
      end
    end,
  },
})

grant("rear_armour", { to = "heavy_tank" })
grant("cover", { to = "recruit" })
