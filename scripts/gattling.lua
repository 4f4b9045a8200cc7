bonus("gattling", {
  summary = "Winds `up` in each tick of firing, by `stride` loadouts at each of `stages`, and `down` in each tick of rest",
  params = { stages = { 50, 100 }, most = 150, up = 1, down = 5, stride = 1 },
  state = { spin = 0, in_range = false },
  stats = function(self)
    local stage = 0
    for number, spin in ipairs(self.params.stages) do
      if self.state.spin >= spin then stage = number end
    end
    return { loadout = { add = stage * self.params.stride } }
  end,
  on = {
    in_range_changed = function(self, change)
      self.state.in_range = change.in_range
    end,
  },
  every = function(self)
    return (self.state.in_range or self.state.spin > 0) and 1
  end,
  tick = function(self)
    local fires = self.state.in_range and not self.unit:has_status("disarmed")
    local step = fires and self.params.up or -self.params.down
    self.state.spin = math.clamp(self.state.spin + step, 0, self.params.most)
  end,
})
