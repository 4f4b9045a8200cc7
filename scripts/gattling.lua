bonus("gattling", {
  summary = "Winds `up` in each tick of firing, by `stride` loadouts at each of `stages`, and `down` in each tick of rest",
  params = { stages = { 50, 100 }, most = 150, up = 1, down = 5, stride = 1 },
  state = { spin = 0, step = 0 },
  stats = function(self)
    local stage = 0
    for number, spin in ipairs(self.params.stages) do
      if self.state.spin >= spin then stage = number end
    end
    return { loadout = { add = stage * self.params.stride } }
  end,
  on = {
    in_range_changed = function(self, change)
      self.state.step = change.in_range and self.params.up or -self.params.down
    end,
  },
  every = function(self)
    return self.state.step ~= 0 and 1
  end,
  tick = function(self)
    self.state.spin = math.clamp(self.state.spin + self.state.step, 0, self.params.most)
    if self.state.spin == 0 or self.state.spin == self.params.most then self.state.step = 0 end
  end,
})
