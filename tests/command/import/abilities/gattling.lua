local field = require("tests.lib.field")
local blue, red = field.blue, field.red

local function fire_for(t, ticks)
  t:run(20)
  t:run(t:events("weapon_fired")[1].tick + ticks - world.tick)
end

test("the second stage comes after 100 / 2 ticks, and lasts (160 - 100) / 4 of rest", function(t)
  local spinner, hut = blue(t, "spinner", 10), red(t, "hut", 13)
  fire_for(t, 48)
  t:equal({ spinner.primary, spinner.secondary }, { "gun", "flak" })
  t:run(3)
  t:equal({ spinner.primary, spinner.secondary }, { "fast", "fastflak" })
  t:run(100)
  hut:remove()
  t:run(14)
  t:equal(spinner.primary, "fast")
  t:run(4)
  t:equal(spinner.primary, "gun")
end)

test("the elite's comes after 40 / 2", function(t)
  local spinner = blue(t, "spinner", 10, { rank = 2 })
  red(t, "hut", 13)
  fire_for(t, 21)
  t:equal({ spinner.primary, spinner.secondary }, { "fastest", "fastflak" })
end)
