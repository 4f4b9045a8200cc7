-- Two bonuses that know nothing of each other cooperate through an event.

event("support_called", { fields = { gun = "unit", target = "unit" }, heard_by = "gun" })

bonus("spotter", {
  summary = "Calls on nearby vehicles to shoot at what it shoots at",
  params = { cells = 8 },
  on = {
    weapon_fired = function(self, shot)
      if not shot.target then return end
      for _, gun in ipairs(self.unit:nearby(self.params.cells, { kind = "vehicle", side = "own" })) do
        self:emit("support_called", { gun = gun, target = shot.target })
      end
    end,
  },
})

bonus("fire_support", {
  summary = "Answers a call for support with an extra shot",
  params = { recharge = seconds(10) },
  state = { ready = true },
  on = {
    support_called = function(self, call)
      if self.state.ready then
        self.unit:fire(call.target)
        self.state.ready = false
        self:after(self.params.recharge, "recharged")
      end
    end,
  },
  timers = {
    recharged = function(self)
      self.state.ready = true
    end,
  },
})

grant("spotter", { to = "e1" })
grant("fire_support", { to = { "arty", "msam" } })
