ranks(function()
  return { 20, 60, 120 }
end)
enable("std.xp_by_damage")

bonus("grit", {
  summary = "Hits harder and takes less with each rank",
  stats = function(self)
    return {
      firepower = { percent = 35 * self.unit.rank },
      vulnerability = { percent = -7.5 * self.unit.rank },
    }
  end,
  before = {
    damage_taken = function(self, hit)
      if math.random(8) == 1 then return hit:cancel() end
      hit.amount = hit.amount * self.unit.softness / 100
    end,
  },
})

bonus("arc", {
  summary = "Every third hit jumps to the weakest other enemy",
  state = { hits = 0, causes = {} },
  on = {
    damage_dealt = function(self, hit)
      self.state.hits = self.state.hits + 1
      self.state.causes[hit.cause] = hit.lost
      if self.state.hits % 3 > 0 then return end
      local weakest
      for _, enemy in ipairs(self.unit:nearby(5, { side = "enemy" })) do
        if enemy ~= hit.victim and (not weakest or enemy.hp < weakest.hp) then weakest = enemy end
      end
      if weakest then world.damage(weakest, { amount = hit.lost + 3, attacker = self.unit }) end
    end,
  },
})

bonus("mend", {
  summary = "Heals itself",
  every = 17,
  tick = function(self)
    if self.unit.hp < self.unit.max_hp then self.unit:heal(math.random(1, 6)) end
  end,
})

bonus("hive", {
  summary = "Sends out a veteran drone at each rank",
  on = {
    rank_reached = function(self)
      world.spawn("drone", self.unit.house, 0, 0, { parent = self.unit, rank = 2, bonuses = { mend = {} } })
    end,
  },
})

grant("grit")
grant("arc")
grant("mend", { to = "tank" })
grant("hive", { to = "tank" })
