bonus("controlled", {
  summary = "Fights for whoever controls its mind, and goes home afterwards",
  tags = "mind_control",
  immune = "mind_control",
  on = {
    gained = function(self)
      self.state.home = self.house
      self.unit:set_house(self.source.house)
    end,
    lost = function(self)
      self.unit:set_house(self.state.home)
    end,
  },
})

bonus("mind_control", {
  summary = "Takes over an enemy for as long as it lives. At its limit of `victims`, a new one frees another",
  tags = "mind_control",
  params = { range = 7, cooldown = seconds(1), victims = 1 },
  cast = {
    target = "enemy",
    range = "range",
    cooldown = "cooldown",
    autocast = true,
    auto = function(self)
      return #self.borrowers < self.params.victims
        and self.unit:nearby(3 * self.params.range, { side = "enemy" })
    end,
    run = function(self, cast)
      local victims = self.borrowers
      if victims[1] and #victims >= self.params.victims then victims[1]:remove_bonus("controlled") end
      cast.target:add_bonus("controlled")
      world.show_beam(self.unit, cast.target, { color = "violet" })
    end,
  },
})

bonus("mind_proof", { summary = "Its mind cannot be controlled", immune = "mind_control" })
