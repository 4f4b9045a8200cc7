bonus("ammo_regrowth", {
  summary = "Regains a round for each stretch of time that it spends short of ammo",
  params = { period = seconds(20) },
  state = { waited = 0 },
  every = 1,
  tick = function(self)
    if self.unit.ammo == self.unit.max_ammo then return end
    self.state.waited = self.state.waited + 1
    if self.state.waited >= self.params.period then
      self.state.waited = 0
      self.unit:add_ammo(1)
    end
  end,
})
