local setup = require("tests.lib.setup")

local function build(t, house, type)
  local _, ticks = t:price(house, type)
  t:build(house, type)
  t:run(ticks)
  return house:units({ type = type })[1]
end

test("E11: the free unit's cost is a floor for the price, but not for time or refund", function(t)
  local house = t:house("blue", { credits = 2000, at = { 20, 20 } })
  t:equal({ t:price(house, "cheap_depot") }, { 2000, 315 })
  local depot = build(t, house, "cheap_depot")
  t:equal(house.credits, 0)
  t:equal(setup.sell(t, depot), 250)
end)

test("E12: a refinery comes with one miner", function(t)
  local house = t:house("blue", { credits = 2000, at = { 20, 20 } })
  t:equal({ t:price(house, "refinery") }, { 2000, 1260 })
  local refinery = build(t, house, "refinery")
  t:equal(#house:units({ type = "miner" }), 1)
  t:equal(#refinery:nearby(3, { type = "miner" }), 1)
  t:equal(house.credits, 0)
end)

test("a refinery that was placed, not built, gives no miner", function(t)
  setup.owns(t, "blue", { "refinery" })
  t:equal(#t:house("blue"):units(), 1)
end)

test("a free unit that fits nowhere is paid back at its price", function(t)
  world.add_water(500, 500, 10, 10)
  local house = t:house("blue", { credits = 850, at = { 20, 20 } })
  setup.owns(t, house, { "industrial_plant" })
  t:ok(build(t, house, "boatyard"))
  t:equal(#house:units({ type = "boat" }), 0)
  t:equal(house.credits, 450)
end)
