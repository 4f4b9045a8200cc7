local setup = require("tests.lib.setup")

local function sale_of(t, house, type)
  return setup.sell(t, setup.owns(t, house, { type })[1])
end

test("E13: a refinery refunds its soylent, or else half of all it cost", function(t)
  t:equal(sale_of(t, "blue", "refinery"), 300)
  t:equal(sale_of(t, "blue", "plain_refinery"), 1000)
end)

test("E14: a human gets half back and the computer all", function(t)
  t:equal(sale_of(t, "blue", "power_plant"), 400)
  t:equal(sale_of(t, t:house("red", { computer = true }), "power_plant"), 800)
end)

test("E15: grinding takes the multipliers of the moment, and a soylent takes none", function(t)
  local house = t:house("blue", { credits = 0 })
  local units = setup.owns(t, house, { "tank", "prized_tank", "industrial_plant" })
  t:equal(setup.sell(t, units[1]), 337)
  t:equal(setup.sell(t, units[2]), 900)
end)

test("a unit that drives into a grinder is refunded", function(t)
  local house = t:house("blue", { credits = 0 })
  local units = setup.owns(t, house, { "tank", "grinder" })
  units[1]:enter(units[2])
  t:run(60)
  t:equal(house.credits, 450)
end)

test("a country's multiplier scales refunds too", function(t)
  t:equal(sale_of(t, "germany", "tank"), 405)
end)

test("the computer gets a soylent and no more", function(t)
  t:equal(sale_of(t, t:house("red", { computer = true }), "refinery"), 300)
end)

test("a structure pays once, however often it is sold", function(t)
  local plant = setup.owns(t, t:house("blue", { credits = 0 }), { "power_plant" })[1]
  plant:sell()
  plant:sell()
  t:fire_sale(plant.house)
  t:run(100)
  t:equal(plant.house.credits, 400)
end)

test("an unsellable structure stays", function(t)
  local monument = setup.owns(t, t:house("blue", { credits = 0 }), { "monument" })[1]
  monument:sell()
  t:run(100)
  t:ok(monument.alive)
  t:equal(monument.house.credits, 0)
end)
