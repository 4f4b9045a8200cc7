local cloak = require("lib.cloak")
local percent = require("lib.percent")

bonus("cloak_armor", {
  summary = "Takes less damage the further its `stealth` has hidden it",
  params = { percent = 50 }, -- less, when fully hidden
  before = {
    damage_taken = function(self, hit)
      local stealth = self.unit:bonus("stealth")
      if stealth and hit.amount > 0 then
        local less = math.floor(self.params.percent * stealth.state.level / cloak.FULL)
        hit.amount = math.max(1, percent(hit.amount, 100 - less))
      end
    end,
  },
})
