-- Two of `std`'s bonuses, as they are.
grant("std.chain_lightning", { to = "coil" })
grant("std.on_board_medic", { to = "bus" })

-- And one in this game's own words: `shield`, `shield_broken` and `recharge`.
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
      print(self.unit, "raises its shield again")
      self.unit:recharge()
    end,
  },
})
grant("second_wind", { to = "bus" })
