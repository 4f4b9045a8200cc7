meter("charge", { start = 0 })

bonus("overcharge", {
  summary = "Charges up as it drives, and lets it all go at one enemy",
  params = { damage = 30, charge = 20, a_second = 2 },
  stats = { max_charge = { base = "charge" }, charge_regen = { base = "a_second" } },
  cast = {
    target = "enemy",
    range = 7,
    cost = { charge = "charge" },
    auto = function(self)
      return self.unit:nearby(7, { side = "enemy" })
    end,
    run = function(self, cast)
      world.damage(cast.target, { amount = self.params.damage, attacker = self.unit })
      world.show_beam(self.unit, cast.target, { color = "gold" })
    end,
  },
})
grant("overcharge", { to = "coil" })
