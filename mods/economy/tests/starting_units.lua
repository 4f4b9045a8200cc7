-- Returns a new house's army as { vehicles, infantry }, base units aside.
local function army(t, pool, name, props)
  t:set("std.starting_units.count", 10)
  t:set("std.starting_units.tag", pool)
  local house = t:house(name or "sample", { at = { 50, 50 }, props = props })
  local vehicles = #house:units({ kind = "vehicle" }) - #house:units({ tag = "base_unit" })
  return { vehicles, #house:units({ kind = "infantry" }) }
end

local function warned(t, words)
  for _, warning in ipairs(t:events("warning")) do
    if warning.text:find(words, 1, true) then return true end
  end
  return false
end

test("E7: a budget of 5000 buys 4 vehicles and 14 infantry", function(t)
  t:equal(army(t, "starting_unit"), { 4, 14 })
  t:equal(t:house("sample").credits, 0)
  t:equal(t:events("warning"), {})
end)

test("E8: a base unit is free, and takes one from the count", function(t)
  t:set("std.starting_units.base_unit", true)
  t:equal(army(t, "starting_unit"), { 4, 9 })
  t:equal(#t:house("sample"):units({ type = "mcv" }), 1)
end)

test("E9: a negative cost counts as 0, and the cap ends the draw", function(t)
  t:equal(army(t, "negative"), { 4, 96 })
  t:ok(warned(t, "paid_soldier"))
  t:ok(warned(t, "cap of 100"))
end)

for _, pool in ipairs({ "huge", "tiny" }) do
  test("E10: an unbuildable type of " .. pool .. " cost changes nothing", function(t)
    t:equal(army(t, pool), { 4, 14 })
    t:ok(warned(t, pool .. "_cost"))
  end)
end

test("a house that may own no vehicle spends it all on infantry", function(t)
  t:equal(army(t, "huge", "another"), { 0, 50 })
end)

test("a house draws nothing above its tech level", function(t)
  t:equal(army(t, "starting_unit", "sample", { tech_level = 1 }), { 0, 50 })
end)

test("with no infantry to draw, it stops at two thirds", function(t)
  t:equal(army(t, "vehicles"), { 7, 0 })
end)

test("a budget of 0 gives nothing but a warning", function(t)
  t:equal(army(t, "worthless"), { 0, 0 })
  t:ok(warned(t, "budget"))
end)

test("a house's own count replaces the rule's", function(t)
  t:equal(army(t, "starting_unit", "sample", { starting_units = 2 }), { 1, 1 })
end)
