local percent = require("lib.percent")

bonus("high_explosive", {
  summary = "A shot aimed at the unarmoured does more to all the unarmoured it hits",
  params = { percent = 300, armor = "none" },
  before = {
    damage_dealt = function(self, hit)
      local soft = self.params.armor
      if hit.target and hit.target.type.armor == soft and hit.victim.type.armor == soft then
        hit.amount = percent(hit.amount, self.params.percent)
      end
    end,
  },
})
