bonus("pump", {
  summary = "Refuels those nearby that are running low, while its stock lasts",
  params = { reach = 4, litres = 5, below = 15, stock = 100 },
  state = { given = 0 },
  every = seconds(1),
  tick = function(self)
    local pump = self.params
    for _, friend in ipairs(self.unit:nearby(pump.reach, { side = "own" })) do
      local litres = math.min(pump.litres, pump.stock - self.state.given)
      if litres > 0 and friend.fuel < pump.below and friend:stat("thirst") > 0 then
        friend:refuel(litres)
        self.state.given = self.state.given + litres
      end
    end
  end,
})
grant("pump", { to = "tanker" })
grant("pump", { to = "depot", with = { litres = 8, below = 60, stock = 400 } })

bonus("spare_can", {
  summary = "The first time that it runs dry, the driver pours in a can",
  params = { litres = 10, wait = seconds(2) },
  state = { used = false },
  on = {
    ran_dry = function(self)
      if self.state.used then return end
      self.state.used = true
      self:after(self.params.wait, "poured")
    end,
  },
  timers = {
    poured = function(self)
      self.unit:refuel(self.params.litres)
    end,
  },
})
grant("spare_can", { to = "truck" })

bonus("tank_piercer", {
  summary = "A hit that gets through the shield may hole the fuel tank",
  params = { percent = 30, litres = 3 },
  on = {
    damage_dealt = function(self, hit)
      if hit.lost > 0 and hit.victim.fuel > 0 and chance(self.params.percent) then
        hit.victim:refuel(-self.params.litres)
      end
    end,
  },
})
grant("tank_piercer", { to = "bike" })
