local field = require("tests.lib.field")
local blue, red = field.blue, field.red

test("the computer's walks past a hut, and is used up to capture a mill", function(t)
  t:house("blue", { autocast = true })
  local fixer, hut, mill =
    blue(t, "fixer", 10, { stance = "hunt" }), red(t, "hut", 13), red(t, "mill", 20, 700)
  t:run(130)
  t:equal({ hut.house.name, mill.house.name, mill.hp, fixer.alive }, { "red", "blue", 700, false })
end)

test("it repairs its own side's in full, and is not wasted", function(t)
  local fixer, whole, hurt = blue(t, "fixer", 10), blue(t, "hut", 9), blue(t, "hut", 11, { hp = 999 })
  fixer:cast("std.engineer", whole)
  fixer:cast("std.engineer", red(t, "hut", 10, 5))
  t:run(30)
  t:ok(fixer.alive)
  fixer:cast("std.engineer", hurt)
  t:equal({ hurt.hp, fixer.alive }, { 1000, false })
end)
