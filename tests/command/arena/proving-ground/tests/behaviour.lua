local field = require("tests.lib.field")
local blue, red, each = field.blue, field.red, field.each

local function hunter(t, type, x, y)
  return blue(t, type, x, y, { stance = "hunt" })
end

test("hunters cross the map and spread out, while a guard stays", function(t)
  local enemy, guard = red(t, "ghost", 70, 60), blue(t, "soldier", 5, 5, { stance = "guard" })
  field.modify(enemy, "vulnerability", { scale = 0 })
  local squad = {}
  for index = 1, 12 do
    squad[index] = hunter(t, "soldier")
  end
  t:run(800)
  for _, soldier in ipairs(squad) do
    t:ok(soldier.in_range and #soldier:nearby(0.3) == 0)
  end
  t:equal({ guard.x, guard.y }, { 5, 5 })
end)

test("an aircraft out of ammo docks, rearms and goes back", function(t)
  local chopper, pad = hunter(t, "chopper"), blue(t, "pad", 5)
  local enemy = red(t, "dummy", 25)
  t:run(220)
  local docked, left = unpack(t:events("unit_docked"))
  t:equal({ docked.dock, left.dock, docked.unit }, { pad, nil, chopper })
  t:near(left.tick - docked.tick, 50, 10)
  t:equal(enemy.hp, 920)
end)

test("a healer treats the hurt, but not itself or the enemy", function(t)
  local medic = blue(t, "medic", 10, 10, { stance = "hunt", hp = 10 })
  local friend, enemy = blue(t, "soldier", 15, 10, { hp = 10 }), red(t, "soldier", 11, 10, { hp = 10 })
  t:run(120)
  t:equal({ medic.hp, friend.hp, enemy.hp }, { 10, 100, 10 })
end)

test("a sapper blows up one structure after another", function(t)
  hunter(t, "sapper")
  red(t, "pad", 20)
  red(t, "pad", 30)
  t:run(250)
  t:equal(each(t, "unit_destroyed", "cause"), { "c4", "c4" })
end)

test("a layer mines the ground before the enemy", function(t)
  local layer = hunter(t, "layer")
  red(t, "pad", 40)
  t:run(160)
  t:equal({ #t:events("mine_laid"), layer.ammo }, { 2, 0 })
  t:ok(t:events("mine_laid")[1].tick > 60, "it drives up first")
end)

test("a transport calls riders aboard and sets them down near the enemy", function(t)
  hunter(t, "carrier")
  local rider, enemy = hunter(t, "soldier", 8), red(t, "pad", 80)
  t:run(260)
  t:equal({ each(t, "unit_entered", "unit"), each(t, "unit_exited", "unit") }, { { rider }, { rider } })
  t:ok(enemy.hp < 500, "on foot it would need 500 ticks")
end)

test("a ship lands its cargo on the far shore", function(t)
  world.add_water(10, 0, 30, 1024)
  local ferry = hunter(t, "ferry", 12)
  t:spawn("tank", { house = "blue", inside = ferry, stance = "hunt" })
  local enemy = red(t, "pad", 60)
  t:run(300)
  t:equal(enemy.alive, false)
end)

test("a hunter goes to a hidden enemy, but does not fire", function(t)
  local tank, enemy = hunter(t, "tank"), red(t, "dummy", 30)
  enemy:add_status("hidden")
  t:run(120)
  t:ok(tank:distance_to(enemy) < 1)
  t:equal(enemy.hp, 1000)
end)
