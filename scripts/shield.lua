meter("shield")

bonus("shield", {
  summary = "Soaks up `hp` of damage after armour, and gets `regen` a second back once it has had `calm`",
  params = { hp = 60, regen = 2, calm = seconds(7) },
  state = { calm = true },
  stats = function(self)
    return { max_shield = { base = "hp" }, shield_regen = { base = self.state.calm and "regen" or 0 } }
  end,
  before = {
    hp_lost = function(self, hit)
      local soaked = math.min(hit.amount, math.floor(self.unit:meter("shield")))
      hit.amount = hit.amount - soaked
      self.unit:add_meter("shield", -soaked)
      self.state.calm = false
      self:after(self.params.calm, "recover")
    end,
  },
  timers = {
    recover = function(self)
      self.state.calm = true
    end,
  },
})
