bonus("radiating", {
  summary = "Harms all around it, less with each second",
  params = { cells = 3, doses = { 20, 15, 10, 5 } },
  state = { age = 0 },
  every = seconds(1),
  tick = function(self)
    self.state.age = self.state.age + 1
    for _, victim in ipairs(self.unit:nearby(self.params.cells)) do
      world.damage(victim, { amount = self.params.doses[self.state.age] or 0, attacker = self.source })
    end
    world.show_ring(self.unit, self.params.cells, { color = "lime" })
    if self.state.age >= #self.params.doses then self.unit:remove() end
  end,
})

bonus("radiation", {
  summary = "Poisons the ground",
  cast = {
    target = "point",
    range = 6,
    cooldown = seconds(12),
    auto = function(self)
      return self.unit:nearby(6, { side = "enemy" })
    end,
    run = function(self, cast)
      world.spawn("fallout", self.house, cast.x, cast.y, { bonuses = { radiating = {} } })
    end,
  },
})

grant("radiation", { to = "irradiator" })
