bonus("inspired", {
  summary = "Mends and fires faster, however many towers it hears",
  params = { percent_a_second = 2 },
  stats = { fire_rate = { percent = 25 } },
  state = { fraction = 0 },
  every = seconds(1),
  tick = function(self)
    local due = self.state.fraction + self.unit.max_hp * self.params.percent_a_second
    self.state.fraction = due % 100
    self.unit:heal(due / 100)
  end,
})

bonus("propaganda", {
  summary = "Inspires the allies around it",
  params = { cells = 6 },
  every = seconds(1),
  tick = function(self)
    for _, ally in
      ipairs(self.unit:nearby(self.params.cells, { side = "ally", kind = { "infantry", "vehicle" } }))
    do
      ally:add_bonus("inspired", nil, seconds(1) + 1)
    end
    world.show_ring(self.unit, self.params.cells, { color = "orange", ticks = 8 })
  end,
})

grant("propaganda", { to = "speaker_tower" })
