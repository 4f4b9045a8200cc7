ranks(function(type)
  if type.kind == "structure" then return false end
  return { type.cost / 2, type.cost, type.cost * 2 }
end)

-- Fighters learn by fighting, and carriers by getting through.
enable("std.xp_by_damage")

bonus("road_sense", {
  summary = "Earns experience for each hit that it survives with cargo aboard",
  params = { xp = 8 },
  on = {
    damage_taken = function(self, hit)
      if self.unit.cargo > 0 and not hit.killed then self.unit:add_xp(self.params.xp) end
    end,
  },
})
grant("road_sense", { to = "truck" })

bonus("hardened", {
  summary = "With each rank it hits harder, burns less, and gets more shield, freshly charged",
  params = { firepower = 15, thrift = 15, shield = 15 }, -- for each rank: percent, percent, points
  stats = function(self)
    local rank, each = self.unit.rank, self.params
    return {
      firepower = { percent = rank * each.firepower },
      thirst = { percent = -rank * each.thrift },
      shield = { add = rank * each.shield },
    }
  end,
  on = {
    rank_reached = function(self)
      self.unit:recharge()
    end,
  },
})
grant("hardened", { rank = 1 })
