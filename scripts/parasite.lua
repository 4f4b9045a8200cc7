local cast_weapon = require("lib.cast_weapon")

bonus("parasite", {
  summary = "Gets inside an enemy vehicle or ship and eats it, then comes out",
  tags = "parasite",
  params = { range = 2, damage = 50, period = seconds(1), warhead = "", weapons = {} },
  before = cast_weapon.before(nil, "infantry"),
  cast = {
    target = "enemy",
    filter = { kind = { "vehicle", "ship" } },
    range = "range",
    autocast = true,
    auto = function(self)
      return not self.unit.transport and cast_weapon.targets(self, 20)
    end,
    run = function(self, cast)
      self.unit:put_inside(cast.target)
      self:after(self.params.period, "gnaw")
    end,
  },
  timers = {
    gnaw = function(self)
      local host = self.unit.transport
      if not host then return end
      if not self.unit:is_enemy(host) then return self.unit:put_at() end
      local warhead = self.params.warhead ~= "" and self.params.warhead or nil
      world.damage(host, { amount = self.params.damage, warhead = warhead, attacker = self.unit })
      self:after(self.params.period, "gnaw")
    end,
  },
})

bonus("parasite_proof", { summary = "No parasite gets into it", immune = "parasite" })
