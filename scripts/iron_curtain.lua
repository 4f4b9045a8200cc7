bonus("iron_curtain", {
  summary = "A hit raises a shield that blocks it and all that follow for a while",
  params = { duration = seconds(20), recharge = seconds(120) },
  state = { charged = true },
  before = {
    damage_taken = function(self, hit)
      if self.state.charged and not self.unit:has_status("invulnerable") then
        self.state.charged = false
        self.unit:add_status("invulnerable", self.params.duration)
        self:after(self.params.recharge, "recharged")
        hit:cancel()
      end
    end,
  },
  timers = {
    recharged = function(self)
      self.state.charged = true
    end,
  },
})
