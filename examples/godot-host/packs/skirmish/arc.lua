-- Change this while the game runs: try `jumps = 3`, or another colour.
bonus("arc", {
  summary = "Each shot jumps on to enemies near its victim",
  params = { jumps = 1, cells = 4, percent = 50, color = "cyan" },
  on = {
    damage_dealt = function(self, hit)
      if hit.cause ~= "weapon" then return end
      local params = self.params
      for count, other in ipairs(hit.victim:nearby(params.cells, { side = "ally" })) do
        if count > params.jumps then break end
        world.damage(other, { amount = hit.amount * params.percent / 100, attacker = self.unit })
        world.show_beam(hit.victim, other, { color = params.color, ticks = 8 })
      end
    end,
  },
})
grant("arc", { to = "tank" })
