meter("mana", { start = 0 })

bonus("caster", {
  stats = { max_mana = { base = 200 }, mana_regen = { base = 1 } },
  cast = {
    target = "enemy",
    range = 6,
    cost = { mana = 10 },
    auto = function(self)
      return self.unit:nearby(6, { side = "enemy" })
    end,
    run = function(self, cast)
      world.damage(cast.target, { amount = 100, attacker = self.unit })
    end,
  },
})
grant("caster")
