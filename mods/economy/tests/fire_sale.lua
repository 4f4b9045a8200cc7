local base = require("std.lib.base")
local setup = require("tests.lib.setup")

local PLAIN = { "power_plant", "power_plant", "power_plant" }

-- Gives red structures A, B and C, oldest first, and an army as in { tank = 2 }.
local function start(t, types, army)
  world.set_short_game(true)
  local structures = setup.owns(t, "red", types)
  for type, count in pairs(army) do
    for _ = 1, count do
      setup.owns(t, "red", { type })
    end
  end
  return structures
end

-- Holds a sale. Returns the count as it began, and the letters of the structures left standing.
local function sale(t, structures)
  local count, standing = base.strength(t:house("red"), 2), ""
  t:fire_sale("red")
  t:run(world.data.economy.sell_ticks)
  for i, structure in ipairs(structures) do
    if structure.alive then standing = standing .. ("ABC"):sub(i, i) end
  end
  return { count, standing }
end

test("E23: at the threshold the oldest structure is spared", function(t)
  t:equal(sale(t, start(t, PLAIN, { tank = 2 })), { 8, "A" })
  t:equal(t:house("red").credits, 800)
  t:ok(not t:house("red").defeated)
end)

test("E24: aircraft add nothing", function(t)
  t:equal(sale(t, start(t, PLAIN, { tank = 1, helicopter = 5 })), { 7, "" })
end)

test("E25: below a higher threshold all is sold", function(t)
  t:set("std.fire_sale.keep_threshold", 12)
  t:equal(sale(t, start(t, PLAIN, { conscript = 5 })), { 11, "" })
end)

test("E26: nothing is spared in a campaign", function(t)
  t:house("red", { props = { campaign = true } })
  t:equal(sale(t, start(t, PLAIN, { tank = 2 })), { 8, "" })
end)

test("E26: nothing is spared without Short Game, and the army fights on", function(t)
  local structures = start(t, PLAIN, { tank = 2 })
  world.set_short_game(false)
  t:equal(sale(t, structures), { 8, "" })
  t:ok(not t:house("red").defeated)
end)

for _, threshold in ipairs({ 0, -1 }) do
  test("E26: nothing is spared at a threshold of " .. threshold, function(t)
    t:set("std.fire_sale.keep_threshold", threshold)
    t:equal(sale(t, start(t, PLAIN, { tank = 2 })), { 8, "" })
  end)
end

test("E27: a vehicle-like structure adds 1 and is not spared, but a construction yard is", function(t)
  t:equal(sale(t, start(t, { "dug_in_tank", "yard", "power_plant" }, { tank = 3 })), { 8, "B" })
end)

test("E28: a structure being sold adds nothing, but its crew does", function(t)
  local structures = start(t, { "barracks", "power_plant", "power_plant" }, { tank = 2 })
  structures[1]:sell()
  t:equal(#t:house("red"):units({ kind = "infantry" }), 2)
  t:equal(sale(t, structures), { 8, "B" })
end)

test("E29: a structure with C4 adds its weight, and is left to explode", function(t)
  local structures = start(t, PLAIN, { tank = 2 })
  structures[1]:add_status("c4")
  t:equal(sale(t, structures), { 8, "AB" })
end)

test("E30: with an unsellable structure nothing else is spared", function(t)
  t:equal(sale(t, start(t, { "power_plant", "monument", "power_plant" }, { tank = 20 })), { 26, "B" })
end)

test("E31: a firestorm wall is removed, unpaid", function(t)
  t:equal(sale(t, start(t, { "firestorm_wall", "power_plant", "power_plant" }, { tank = 2 })), { 8, "B" })
  t:equal(t:house("red").credits, 400)
end)

for last, defeated in pairs({ tank = true, mcv = false }) do
  test("E32: the spared structure goes when the count falls, with one " .. last .. " among five", function(t)
    local structures = start(t, { "power_plant" }, { tank = 5 })
    setup.owns(t, "red", { last })
    t:equal(sale(t, structures), { 8, "A" })
    t:house("red"):units({ type = "tank" })[1]:destroy()
    t:equal(sale(t, structures), { 7, "" })
    t:equal(t:house("red").defeated, defeated)
  end)
end

test("an unsellable structure with C4 does not stand in for a spared one", function(t)
  local structures = start(t, { "power_plant", "monument", "power_plant" }, { tank = 2 })
  structures[2]:add_status("c4")
  t:equal(sale(t, structures), { 8, "AB" })
end)

test("passengers are off the map", function(t)
  local structures = start(t, PLAIN, { flak_track = 1 })
  t:spawn("conscript", { house = "red", inside = t:house("red"):units({ type = "flak_track" })[1] })
  t:equal(sale(t, structures), { 7, "" })
end)

test("the weight of a structure can be changed", function(t)
  t:set("std.fire_sale.structure_weight", 3)
  t:equal(sale(t, start(t, PLAIN, {}))[2], "A")
end)
