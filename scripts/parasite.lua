bonus("parasite", {
  summary = "Gets inside an enemy vehicle and eats it, then comes out",
  tags = "parasite",
  params = { range = 2, damage = 50, period = seconds(1) },
  cast = {
    target = "enemy",
    filter = { kind = "vehicle" },
    range = "range",
    autocast = true,
    auto = function(self)
      return self.unit:nearby(20, { side = "enemy" })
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
      world.damage(host, { amount = self.params.damage, attacker = self.unit })
      self:after(self.params.period, "gnaw")
    end,
  },
})

bonus("parasite_proof", { summary = "No parasite gets into it", immune = "parasite" })
