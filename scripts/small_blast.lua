local percent = require("lib.percent")

bonus("small_blast", {
  summary = "Its death blast shrinks with each rank",
  params = { percent = 30 },
  before = {
    unit_exploding = function(self, blast)
      blast.amount = percent(blast.amount, math.max(0, 100 - self.unit.rank * self.params.percent))
    end,
  },
})
