bonus("mortar", {
  summary = "Lobs a shell at an enemy, further than its gun can reach",
  params = { damage = 30, cells = 6 },
  cast = {
    target = "enemy",
    range = "cells",
    cooldown = seconds(10),
    auto = function(self)
      return self.unit:nearby(self.params.cells, { side = "enemy" })
    end,
    run = function(self, cast)
      world.damage(cast.target, { amount = self.params.damage, attacker = self.unit })
    end,
  },
})
grant("mortar", { to = "tank" })
