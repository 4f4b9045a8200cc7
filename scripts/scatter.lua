bonus("scatter", {
  summary = "Steps out of the way of crushers, grenades and air strikes",
  params = { weapons = { grenade = true } },
  on = {
    crusher_approaching = function(self, threat)
      self.unit:scatter(threat.crusher)
    end,
    fired_at = function(self, shot)
      if self.params.weapons[shot.weapon] or shot.unit.airborne then self.unit:scatter(shot.unit) end
    end,
  },
})
