local percent = require("lib.percent")

bonus("careful", {
  summary = "Barely harms friends that it was not aiming at",
  params = { percent = 10 },
  before = {
    damage_dealt = function(self, hit)
      if hit.amount > 0 and hit.victim ~= hit.target and not self.unit:is_enemy(hit.victim) then
        hit.amount = math.max(1, percent(hit.amount, self.params.percent))
      end
    end,
  },
})
