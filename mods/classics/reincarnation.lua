bonus("reincarnation", {
  summary = "When it would die it leaves the field, and soon comes back whole",
  params = { delay = seconds(7), cooldown = seconds(240) },
  state = { fell = false },
  before = {
    unit_dying = function(self, death)
      local since = self.state.fell and world.tick - self.state.fell or math.huge
      if since < self.params.delay then return death:cancel() end
      if since < self.params.cooldown then return end
      death:cancel()
      self.state.fell = world.tick
      self.unit:leave_map()
      self:after(self.params.delay, "rise")
      world.show_ring(self.unit, 1, { color = "gold", ticks = self.params.delay })
    end,
  },
  timers = {
    rise = function(self)
      self.unit:heal(self.unit.max_hp)
      self.unit:put_at()
    end,
  },
})

grant("reincarnation", { to = "chieftain" })
