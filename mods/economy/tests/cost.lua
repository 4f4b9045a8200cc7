local setup = require("tests.lib.setup")

-- At this speed 1,000 credits take 1,000 ticks, so 10% of a build is a whole number of ticks.
local function a_tick_a_credit(t)
  t:set("std.build_time.minutes_per_1000", 1000 / 900)
end

local function sidebar(t, house)
  local ids = {}
  for _, type in ipairs(t:build_list(house)) do
    table.insert(ids, type.id)
  end
  return table.concat(ids, " ")
end

test("E1: a build is paid for as it advances", function(t)
  a_tick_a_credit(t)
  local house = t:house("blue", { credits = 900 })
  t:build(house, "tank")
  t:run(90)
  t:equal(900 - house.credits, 90)
  t:run(360)
  t:equal(900 - house.credits, 450)
  t:run(450)
  t:equal(900 - house.credits, 900)
  t:equal(#house:units({ type = "tank" }), 1)
end)

test("E2: half of a price of 675 is 337", function(t)
  a_tick_a_credit(t)
  local house = t:house("blue", { credits = 1000 })
  setup.owns(t, house, { "industrial_plant" })
  t:equal(setup.price(t, house, "tank"), 675)
  t:build(house, "tank")
  t:run(450)
  t:equal(1000 - house.credits, 337)
end)

test("E3: a build stalls when it cannot be paid, and cancelling returns what was", function(t)
  t:set("std.build_time.minutes_per_1000", 10 / 900)
  local house = t:house("blue", { credits = 350 })
  t:equal({ t:price(house, "jeep") }, { 1000, 10 })
  t:build(house, "jeep")
  t:run(20)
  t:equal(house.queue[1].progress / house.queue[1].ticks, 0.3)
  t:equal(house.credits, 50)
  house:cancel_build()
  t:equal(house.credits, 350)
end)

test("E4: a multiplier changes the price and not the time", function(t)
  t:equal({ t:price("blue", "costly_truck") }, { 2000, 1260 })
  setup.owns(t, "blue", { "industrial_plant" })
  t:equal({ t:price("blue", "costly_truck") }, { 1500, 1260 })
end)

test("E5: a negative cost pays the builder, in one tick", function(t)
  local house = t:house("blue", { credits = 0 })
  t:equal({ t:price(house, "subsidy") }, { -500, 1 })
  t:build(house, "subsidy")
  t:run(1)
  t:equal(house.credits, 500)
  t:equal(#house:units({ type = "subsidy" }), 1)
end)

test("E6: the sidebar goes by tech level, cost and declaration", function(t)
  local order = {}
  for letter in sidebar(t, "sample"):gmatch("item_(%a)") do
    table.insert(order, letter)
  end
  t:equal(order, { "c", "b", "d", "a" })
end)

test("the sidebar leaves out what is unbuildable or above the house's tech level", function(t)
  local house = t:house("blue", { props = { tech_level = 1 } })
  t:equal(sidebar(t, house), "conscript flak_trooper power_plant refinery")
end)

test("the price is fixed when the build starts", function(t)
  local house = t:house("blue", { credits = 900 })
  t:build(house, "tank")
  t:run(1)
  setup.owns(t, house, { "industrial_plant" })
  t:run(566)
  t:equal(#house:units({ type = "tank" }), 1)
  t:equal(house.credits, 0)
end)

test("holding a build is free", function(t)
  a_tick_a_credit(t)
  local house = t:house("blue", { credits = 900 })
  t:build(house, "tank")
  t:run(100)
  house:hold_build()
  t:run(100)
  t:equal(house.credits, 800)
end)
