-- Who earns XP and who does not, beyond the worked examples.
local field = require("std.tests.lib.field")

test("allies earn nothing from each other", function(t)
  t:house("green")
  t:house("blue", { allies = { "green" } })
  local hit = field.duel(t, "mtnk", 0, "ltnk", { house = "green" })
  t:equal({ hit.lost, hit.attacker.xp }, { 30, 0 })
end)

test("a shooter that dies with its shot in flight earns nothing", function(t)
  local gun = field.spawn(t, "arty")
  local tank = field.beside(t, gun, 1536, "mtnk")
  gun:fire(tank)
  gun:destroy()
  t:run(100)
  t:equal(tank.hp, 363)
  t:equal(#t:events("xp_gained"), 0)
end)

test("each victim of a splash is a separate award", function(t)
  local gun = field.spawn(t, "arty")
  field.beside(t, gun, 1024, "bggy")
  field.shoot(t, gun, field.beside(t, gun, 1024, "jeep"))
  -- 84 HP each: 84 * 300 / 140 and 84 * 400 / 150.
  t:equal({ #t:events("xp_gained"), gun.xp }, { 2, 180 + 224 })
end)

test("one award can skip ranks, is kept whole, and is the last", function(t)
  local rifleman = field.spawn(t, "e1", { hp = 20 })
  world.damage(field.beside(t, rifleman, 2048, "mcv"), { amount = 120, attacker = rifleman })
  t:equal({ rifleman.rank, rifleman.xp, rifleman.hp, #t:events("rank_reached") }, { 3, 1000, 20, 3 })
  field.shoot(t, rifleman, field.beside(t, rifleman, 512, "mcv"))
  rifleman:add_xp(10)
  t:equal(rifleman.xp, 1000)
end)

test("a victim's rank does not alter its worth", function(t)
  local hit = field.duel(t, "obli", 0, "mtnk", { rank = 3 })
  t:equal(hit.attacker.xp, 2 * 140)
end)

test("of the structures, only defences have ranks", function(t)
  t:equal(field.spawn(t, "gun").next_rank_xp, 600)
  t:equal(field.spawn(t, "proc").next_rank_xp, nil)
end)

test("a Commando's C4 destroys a building after 20 ticks", function(t)
  local commando = field.spawn(t, "rmbo")
  commando:attack(field.beside(t, commando, 512, "nuke", { hp = 200 }))
  t:run(100)
  t:equal(t:events("unit_destroyed")[1].tick - t:events("c4_planted")[1].tick, 20)
  t:equal(commando.xp, 150)
end)

test("passengers escape a ground transport, but die with an aircraft and count for its killer", function(t)
  for type, expected in pairs({ apc = { true, 70 }, tran = { false, 333 + 100 } }) do
    local tank = field.spawn(t, "htnk")
    local transport = field.beside(t, tank, 1024, type, { hp = 20 })
    local rifleman = field.spawn(t, "e1", { house = "red", inside = transport })
    field.shoot(t, tank, transport)
    t:equal({ rifleman.alive, tank.xp }, expected, type)
  end
end)

test("a Flame Tank's death blast is credited to its killer, and a Grenadier's to nobody", function(t)
  -- 200 Fire is 138 HP of an MCV, at 5000 / 600 each.
  for type, xp in pairs({ ftnk = 2 + 1150, e2 = 3 }) do
    local killer = field.spawn(t, "htnk")
    local victim = field.beside(t, killer, 1024, type, { hp = 1 })
    local bystander = field.beside(t, killer, 1024, "mcv")
    world.damage(victim, { amount = 1, attacker = killer })
    t:ok(bystander.hp < 600)
    t:equal(killer.xp, xp, type)
  end
end)

test("a Grenadier's grenade and the Artillery's shell fly faster than their listed speed", function(t)
  local grenadier, gun = field.spawn(t, "e2"), field.spawn(t, "arty")
  -- 12 + 768 / 32 and 30 + 1536 / 32 leptons a tick
  t:equal(field.shoot(t, grenadier, field.beside(t, grenadier, 768, "mcv")).tick, 22)
  t:equal(field.shoot(t, gun, field.beside(t, gun, 1536, "mcv")).tick, 22 + 20)
end)
