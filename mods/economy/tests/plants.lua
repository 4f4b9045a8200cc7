local setup = require("tests.lib.setup")

test("E16: a plant scales only the miner's part of a refinery", function(t)
  setup.owns(t, "blue", { "industrial_plant" })
  t:equal(setup.price(t, "blue", "refinery"), 1650)
end)

test("E17: each part takes its own multipliers", function(t)
  setup.owns(t, "blue", { "industrial_plant", "brickworks" })
  t:equal(setup.price(t, "blue", "refinery"), 1350)
end)

test("E18: plants multiply together, and the price is cut once", function(t)
  local house = t:house("blue", { credits = 500 })
  setup.owns(t, house, { "industrial_plant", "industrial_plant" })
  t:build(house, "flak_track")
  t:run(315)
  t:equal(#house:units({ type = "flak_track" }), 1)
  t:equal(500 - house.credits, 281)
end)

test("E19: a country's multiplier multiplies in", function(t)
  setup.owns(t, "germany", { "industrial_plant" })
  t:equal(setup.price(t, "germany", "jeep"), 675)
  t:equal(setup.price(t, "germany", "refinery"), 945 + 600)
end)

test("no fraction is lost between one multiplier and the next", function(t)
  setup.owns(t, "germany", { "industrial_plant", "industrial_plant" })
  t:equal(setup.price(t, "germany", "flak_track"), 253) -- 450, 337.5, 253.125; not 337, 252
end)

test("each category has its own multiplier", function(t)
  setup.owns(t, "blue", { "armoury", "brickworks" })
  t:equal(setup.price(t, "blue", "conscript"), 90)
  t:equal(setup.price(t, "blue", "helicopter"), 880)
  t:equal(setup.price(t, "blue", "sentry_gun"), 300)
  t:equal(setup.price(t, "blue", "barracks"), 250)
  t:equal(setup.price(t, "blue", "tank"), 900)
end)

test("a plant works only for its owner, and until it is sold or destroyed", function(t)
  local plants = setup.owns(t, "blue", { "industrial_plant", "industrial_plant" })
  t:equal(setup.price(t, "red", "jeep"), 1000)
  plants[1]:sell()
  t:equal(setup.price(t, "blue", "jeep"), 750)
  plants[2]:destroy()
  t:equal(setup.price(t, "blue", "jeep"), 1000)
end)

local function income(t, house, ore)
  local refinery = setup.owns(t, house, { "refinery" })[1]
  local miner = t:spawn("miner", { house = house, load = ore, at = { refinery.x, refinery.y + 1.5 } })
  local before = miner.house.credits
  miner:deliver()
  return miner.house.credits - before
end

test("E20: purifiers add, and do not compound", function(t)
  t:equal(income(t, "blue", 1000), 1000)
  setup.owns(t, "blue", { "ore_purifier" })
  t:equal(income(t, "blue", 1000), 1250)
  setup.owns(t, "blue", { "ore_purifier" })
  t:equal(income(t, "blue", 1000), 1500)
end)

test("E21: a hard computer has four virtual purifiers", function(t)
  local house = t:house("red", { computer = true, props = { difficulty = "hard" } })
  setup.owns(t, house, { "ore_purifier" })
  t:equal(income(t, house, 500), 1125)
end)

test("a medium computer has two, an easy one none, and none has any in a campaign", function(t)
  local function computer(name, props)
    return t:house(name, { computer = true, props = props })
  end
  t:equal(income(t, computer("a", { difficulty = "medium" }), 500), 750)
  t:equal(income(t, computer("b", { difficulty = "easy" }), 500), 500)
  t:equal(income(t, computer("c", { difficulty = "hard", campaign = true }), 500), 500)
end)

for vats = 1, 2 do
  test(("E22: with %d vats, one price trains %d soldiers"):format(vats, vats + 1), function(t)
    local house = t:house("blue", { credits = 1000 })
    for _ = 1, vats do
      setup.owns(t, house, { "cloning_vats" })
    end
    t:build(house, "flak_trooper")
    t:run(189)
    t:equal(#house:units({ type = "flak_trooper" }), vats + 1)
    t:equal(house.credits, 700)
  end)
end

test("a vat copies neither vehicles nor soldiers that were not trained", function(t)
  local house = t:house("blue", { credits = 1000 })
  setup.owns(t, house, { "cloning_vats", "conscript" })
  t:build(house, "flak_track")
  t:run(315)
  t:equal(#house:units({ kind = "vehicle" }), 1)
  t:equal(#house:units({ kind = "infantry" }), 1)
end)
