local field = require("tests.lib.field")
local blue = field.blue

local function after(t, unit, damage, ticks)
  if damage > 0 then world.damage(unit, { amount = damage }) end
  t:run(ticks)
  return { unit:meter("shield"), unit.hp }
end

test("it gets 20 back each 90 ticks, from 30 after a hit", function(t)
  local knight = blue(t, "knight", 10)
  t:equal(after(t, knight, 50, 119), { 150, 400 })
  t:equal(after(t, knight, 0, 1), { 170, 400 })
  t:equal(after(t, knight, 0, 180), { 200, 400 })
end)

test("broken, it lets the rest through, and is back with 50 after 180 ticks", function(t)
  local knight = blue(t, "knight", 10)
  t:equal(after(t, knight, 230, 100), { 0, 370 })
  t:equal(after(t, knight, 20, 79), { 0, 350 })
  t:equal(after(t, knight, 0, 1), { 50, 350 })
  t:equal(after(t, knight, 0, 90), { 70, 350 })
end)

test("shares of a hit, and no `Respawn`", function(t)
  local page = blue(t, "page", 10)
  t:equal(after(t, page, 100, 1), { 10, 390 })
  t:equal(after(t, page, 100, 1000), { 0, 380 })
  t:equal(after(t, page, 100, 1), { 0, 280 })
end)
