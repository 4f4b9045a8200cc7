rule("refund", {
  summary = "A sale returns a share of the cost, and all of it to the computer",
  params = { percent = 50, computer_percent = 100 },
  priority = -10, -- it sets the figure that multipliers then scale
  before = {
    structure_sold = function(self, sale)
      local percent = sale.house.computer and self.params.computer_percent or self.params.percent
      sale.refund = sale.unit.type.cost * percent / 100
    end,
  },
})
