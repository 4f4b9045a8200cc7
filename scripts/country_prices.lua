local prices = require("lib.prices")

rule("country_prices", {
  summary = "Scales a faction's prices and refunds by category",
  params = { factions = {} }, -- as in { germany = { vehicle = 0.9 } }
  before = {
    price_quoted = function(self, quote)
      quote.price, quote.bundled = prices.scaled(quote, self.params.factions[quote.house.faction])
    end,
    structure_sold = function(self, sale)
      sale.refund = sale.refund * prices.multiplier(self.params.factions[sale.house.faction], sale.unit.type)
    end,
  },
})
