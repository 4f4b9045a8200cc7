bonus("curtained", { summary = "Takes no damage", lasting = true, statuses = "invulnerable" })

bonus("iron_curtain", {
  summary = "Makes the vehicles in a square of 3 by 3 cells immune, and kills the infantry there",
  params = { lasts = seconds(50), recharge = seconds(300) },
  cast = {
    target = "point",
    cooldown = "recharge",
    run = function(self, cast)
      for _, unit in ipairs(world.nearby(cast.x, cast.y, 2.25)) do
        local is_under = math.abs(unit.x - cast.x) <= 1.5 and math.abs(unit.y - cast.y) <= 1.5
        if is_under and unit.type.kind == "vehicle" then
          unit:add_bonus("curtained", nil, self.params.lasts)
        end
        if is_under and unit.type.kind == "infantry" then unit:destroy() end
      end
      world.show_ring({ cast.x, cast.y }, 1.7, { color = "crimson" })
    end,
  },
})

grant("iron_curtain", { to = "curtain_device" })
