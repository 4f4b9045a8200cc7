local catalogue = require("lib.catalogue")

rule("free_unit", {
  summary = "A structure comes with a unit, which its price covers",
  params = { cells = 8 }, -- how far from the structure the unit may appear
  priority = -10, -- the price is split before anything scales it
  before = {
    price_quoted = function(_, quote)
      local free = catalogue.named_by(quote.type, "free_unit")
      if free then
        quote.price = math.max(quote.price, free.cost)
        quote.bundled = free.cost
      end
    end,
  },
  on = {
    unit_built = function(self, built)
      local free = catalogue.named_by(built.unit.type, "free_unit")
      if not free then return end
      local spot = world.free_spot(free, built.unit.x, built.unit.y, self.params.cells)
      if spot then
        world.spawn(free, built.house, spot.x, spot.y)
      else
        built.house:pay_back(free)
      end
    end,
  },
})
