local field = require("tests.lib.field")
local blue, red = field.blue, field.red

test("it takes `Damage` victims, one each `ROF`, unharmed, until it dies", function(t)
  local seer = blue(t, "seer", 10)
  local far, near, next = red(t, "tank", 16), red(t, "tank", 14), red(t, "tank", 15)
  t:run(100)
  t:equal({ near.house.name, next.house.name }, { "blue", "red" })
  t:run(300)
  t:equal({ next.house.name, far.house.name, near.hp, far.hp }, { "blue", "red", 400, 400 })
  seer:destroy()
  t:equal({ near.house.name, next.house.name }, { "red", "red" })
end)

test("it passes over the immune, structures, aircraft and `Verses` of 0%", function(t)
  local seer = blue(t, "seer", 10)
  local barge = red(t, "barge", 12)
  for _, type in ipairs({ "dog", "hut", "jet" }) do
    red(t, type, 13)
  end
  local man = red(t, "man", 16)
  t:run(250)
  seer:attack(barge)
  t:run(30)
  t:equal({ #t:events("owner_changed"), man.house.name, #t:events("damage_dealt") }, { 1, "blue", 0 })
end)

test("a hunter walks to a distant enemy", function(t)
  blue(t, "seer", 5, { stance = "hunt" })
  local tank = red(t, "tank", 35)
  t:run(300) -- 23 cells take 236 ticks
  t:equal(tank.house.name, "blue")
end)

test("an order to attack takes that one", function(t)
  local seer = blue(t, "seer", 10, { stance = "hold" })
  local near, far = red(t, "tank", 12), red(t, "tank", 20)
  seer:attack(far)
  t:run(60)
  t:equal({ near.house.name, far.house.name }, { "red", "blue" })
end)

test("the elite weapon has its own figures", function(t)
  blue(t, "seer", 10, { rank = 2 })
  for _ = 1, 4 do
    red(t, "tank", 19)
  end
  t:run(500)
  t:equal(#t:events("owner_changed"), 3)
end)

test("`InfiniteMindControl` has no limit, and overloads", function(t)
  local brain = blue(t, "brain", 10)
  for x = 12, 15 do
    red(t, "tank", x)
  end
  t:run(20)
  t:run(t:events("owner_changed")[1].tick + 150 - world.tick)
  t:equal({ #t:events("owner_changed"), brain.hp }, { 4, 350 }, "50 after 30, 90 and 150 ticks")
end)
