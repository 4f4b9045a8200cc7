-- Two of `std`'s bonuses, as they are.
grant("std.chain_lightning", { to = "coil" })
grant("std.on_board_medic", { to = "bus", with = { hp = 3 } })

bonus("second_wind", {
  summary = "Has a shield that comes back a while after it breaks",
  params = { points = 20, wait = seconds(3) },
  stats = { shield = { add = "points" } },
  on = {
    shield_broken = function(self)
      self:after(self.params.wait, "back")
    end,
  },
  timers = {
    back = function(self)
      self.unit:recharge()
    end,
  },
})
grant("second_wind", { to = { "bus", "coil" } })

bonus("open_top", {
  summary = "Its riders each feel a share of the harm done to it",
  params = { percent = 25 },
  on = {
    damage_taken = function(self, hit)
      local amount = hit.lost * self.params.percent / 100
      if amount < 1 then return end
      for _, rider in ipairs(self.unit:passengers()) do
        world.damage(rider, { amount = amount, attacker = hit.attacker })
      end
    end,
  },
})
grant("open_top", { to = "bus" })
