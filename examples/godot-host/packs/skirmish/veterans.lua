ranks(function(type)
  return { type.cost / 2, type.cost, type.cost * 2 }
end)
enable("std.xp_by_damage")

grant("std.toughness", { rank = 1 })
grant("std.self_heal", { rank = 2, with = { period = 5, up_to = 100 } })
grant("std.extra_range", { to = "mortar", rank = 2 })
grant("std.extra_speed", { to = "rifleman", rank = 1 })

bonus("fanfare", {
  summary = "Tells everyone of a promotion",
  on = {
    rank_reached = function(self, promotion)
      world.show_ring(self.unit, 0.8, { color = "gold", ticks = seconds(2) })
      print(("a %s %s reaches rank %d"):format(self.unit.house.name, self.unit.type.id, promotion.rank))
    end,
  },
})
grant("fanfare")
