meter("mana")

bonus(
  "stunned",
  { lasting = true, tags = "magic", statuses = { "disarmed", "silenced" }, stats = { speed = { scale = 0 } } }
)

bonus("storm_bolt", {
  summary = "Hurts and stuns an enemy",
  tags = "magic",
  params = { damage = 100, stun = seconds(5) },
  stats = { max_mana = { base = 200 }, mana_regen = { base = 1 } },
  cast = {
    target = "enemy",
    range = 6,
    cooldown = seconds(9),
    cost = { mana = 75 },
    auto = function(self)
      return self.unit:nearby(6, { side = "enemy" })
    end,
    run = function(self, cast)
      world.damage(cast.target, { amount = self.params.damage, attacker = self.unit })
      cast.target:add_bonus("stunned", nil, self.params.stun)
      world.show_beam(self.unit, cast.target)
    end,
  },
})

grant("storm_bolt", { to = "thane" })
