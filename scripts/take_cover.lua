local percent = require("lib.percent")

bonus("take_cover", {
  summary = "Lies prone for a while after a hit, and takes less damage while it does",
  params = { percent = 50, duration = seconds(3) },
  before = {
    damage_taken = function(self, hit)
      if self.unit:has_status("prone") then hit.amount = percent(hit.amount, self.params.percent) end
      self.unit:add_status("prone", self.params.duration)
    end,
  },
})
