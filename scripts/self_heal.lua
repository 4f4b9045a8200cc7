bonus("self_heal", {
  summary = "Slowly regains hit points, up to a share of its health",
  params = {
    hp = 1,
    up_to = 50, -- percent of its health
    full_in = 9600, -- ticks for as many heals as it has hit points, so every type mends at the same pace
    period = false, -- or a fixed number of ticks between heals
  },
  every = function(self)
    return self.params.period or math.max(1, math.floor(self.params.full_in / self.unit.type.max_hp))
  end,
  aligned = true,
  tick = function(self)
    local unit = self.unit
    if unit.hp * 100 < unit.max_hp * self.params.up_to then unit:heal(self.params.hp) end
  end,
})
