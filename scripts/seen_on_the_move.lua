local cloak = require("lib.cloak")

bonus("seen_on_the_move", {
  summary = "Cannot stay hidden while it moves, or has a target out of range",
  params = { period = 3 },
  every = "period",
  tick = function(self)
    local unit = self.unit
    if unit.moving or (unit.target and not cloak.target_in_range(unit)) then
      unit:add_status("revealed", self.params.period + 1)
    end
  end,
})
