bonus("self_destruct", {
  summary = "Firing its weapon destroys it",
  params = {
    fires = true, -- whether the shot leaves
    explodes = true, -- whether its death blast goes off too
  },
  state = { spent = false },
  before = {
    weapon_fired = function(self, shot)
      if self.params.fires or shot.extra then return end
      shot:cancel()
      self.state.spent = true
      self.unit:destroy()
    end,
    unit_exploding = function(self, blast)
      if not self.state.spent then return end
      if not self.params.explodes then return blast:cancel() end
      blast.attacker = self.unit
    end,
  },
  on = {
    weapon_fired = function(self, shot)
      if not shot.last or shot.extra then return end
      self.state.spent = true
      self.unit:destroy()
    end,
  },
})
