-- An `on` handler sees what really happened: `hit.lost` leaves out armour and overkill.

bonus("life_steal", {
  summary = "Heals by a share of the harm it does to enemies",
  params = { percent = 50 },
  on = {
    damage_dealt = function(self, hit)
      if self.unit:is_enemy(hit.victim) then self.unit:heal(hit.lost * self.params.percent / 100) end
    end,
  },
})

grant("life_steal", { to = "ltnk" })
