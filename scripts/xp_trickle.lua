bonus("xp_trickle", {
  summary = "Earns XP as time passes",
  params = { xp = 1, period = seconds(1) },
  every = "period",
  tick = function(self)
    self.unit:add_xp(self.params.xp)
  end,
})
