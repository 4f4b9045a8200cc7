local base = require("lib.base")
local prices = require("lib.prices")

rule("factory_plants", {
  summary = "Each factory plant scales its owner's prices and refunds by category",
  before = {
    price_quoted = function(_, quote)
      for _, plant in ipairs(base.working(quote.house, "factory_plant")) do
        quote.price, quote.bundled = prices.scaled(quote, plant.type.props.cost_multipliers)
      end
    end,
    structure_sold = function(_, sale)
      for _, plant in ipairs(base.working(sale.house, "factory_plant")) do
        sale.refund = sale.refund * prices.multiplier(plant.type.props.cost_multipliers, sale.unit.type)
      end
    end,
  },
})
