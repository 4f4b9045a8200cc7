local percent = require("lib.percent")

bonus("veteran_mines", {
  summary = "Its mines do more damage for each rank it held when it laid them",
  params = { percent = 10 },
  before = {
    mine_laid = function(self, mine)
      mine.amount = percent(mine.amount, 100 + self.unit.rank * self.params.percent)
    end,
  },
})
