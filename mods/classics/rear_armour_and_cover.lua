bonus("rear_armour", {
  summary = "Takes double damage from behind",
  params = { behind = 135 },
  before = {
    damage_taken = function(self, hit)
      if hit.attacker and self.unit:angle_to(hit.attacker) >= self.params.behind then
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
        if hit.attacker and bags:distance_to(hit.attacker) <= self.unit:distance_to(hit.attacker) - 0.5 then
          hit.amount = hit.amount / 2
          return
        end
      end
    end,
  },
})

grant("rear_armour", { to = "heavy_tank" })
grant("cover", { to = "recruit" })
