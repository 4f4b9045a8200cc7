rule("build_time", {
  summary = "Build time follows the base cost, whatever the price",
  params = { minutes_per_1000 = 0.7 },
  before = {
    price_quoted = function(self, quote)
      local minutes = quote.type.cost / 1000 * self.params.minutes_per_1000
      quote.ticks = math.max(minutes * seconds(60), 1)
    end,
  },
})
