local army = require("lib.starting_army")

rule("starting_units", {
  summary = "Each house starts with a random army worth `count` average units",
  params = { count = 10, base_unit = false, cap = 100, tag = "starting_unit" },
  on = {
    house_joined = function(self, joined)
      local house, params = joined.house, self.params
      if house.neutral then return end
      local count = house.props.starting_units or params.count
      local base_unit = params.base_unit and army.base_unit(house)
      local types = army.draw(house, base_unit and count - 1 or count, params)
      if base_unit then table.insert(types, base_unit) end
      army.muster(house, types)
    end,
  },
})
