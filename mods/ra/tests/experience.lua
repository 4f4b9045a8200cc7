-- Red Alert's own ways of earning XP, beyond the worked examples.
local field = require("std.tests.lib.field")

test("a chronoshift adds half to XP until the unit returns, and only once beside a curtain", function(t)
  local tank = field.spawn(t, "ca")
  local function award()
    local xp = tank.xp
    world.damage(field.beside(t, tank, 1024, "2tnk"), { amount = 50, attacker = tank })
    return tank.xp - xp
  end
  tank:chronoshift(tank.x, tank.y + 10)
  t:equal(award(), 150)
  tank:add_status("invulnerable", 675)
  t:equal(award(), 150)
  t:run(2700)
  t:equal(award(), 100)
end)

test("a Chronotank never counts as chronoshifted", function(t)
  local tank = field.spawn(t, "ctnk")
  tank:chronoshift(100, 100)
  world.damage(field.beside(t, tank, 1024, "2tnk"), { amount = 50, attacker = tank })
  t:equal({ tank.x, tank.xp }, { 100, 100 })
end)

test("passengers lost to a chronoshift earn nobody anything", function(t)
  t:equal(field.chronoshift_survivors(t, "apc", 0), 0)
  t:equal(#t:events("xp_gained"), 0)
end)

test("a Mechanic earns XP on an ally, and only on HP really restored", function(t)
  t:house("green")
  t:house("blue", { allies = { "green" } })
  local mechanic = field.spawn(t, "mech")
  field.shots(t, mechanic, field.beside(t, mechanic, 256, "2tnk", { house = "green", hp = 390 }), 1)
  t:equal(mechanic.xp, 20)
end)

test("healing oneself earns nothing", function(t)
  local mammoth = field.spawn(t, "4tnk", { hp = 100 })
  t:run(140)
  t:equal({ mammoth.hp, mammoth.xp }, { 110, 0 })
end)

test("a gift of XP is capped harder at higher ranks, and boosted after the cap", function(t)
  local function gift(rank, lacking, curtained)
    local mechanic = field.spawn(t, "mech", { rank = 3 })
    local tank = field.beside(t, mechanic, 256, "2tnk", { house = "blue", rank = rank, hp = 100 })
    tank:add_xp(tank.next_rank_xp - tank.xp - lacking)
    if curtained then tank:add_status("invulnerable") end
    mechanic:fire(tank)
    return lacking - (tank.next_rank_xp - tank.xp)
  end
  t:equal({ gift(0, 60), gift(1, 60), gift(2, 60), gift(0, 60, true), gift(0, 1) }, { 30, 15, 10, 45, 0 })
end)

test("a gift that rounds to nothing is 1 a quarter of the time", function(t)
  local mechanic = field.spawn(t, "mech", { rank = 3 })
  local tank = field.beside(t, mechanic, 256, "2tnk", { house = "blue" })
  for _ = 1, 200 do
    t:set_hp(tank, 399)
    mechanic:fire(tank)
  end
  t:near(tank.xp, 50, 18)
end)

test("a death blast is credited to the killer", function(t)
  local killer = field.spawn(t, "ca")
  local grenadier = field.beside(t, killer, 1024, "e2", { hp = 1 })
  field.beside(t, killer, 1024, "mcv")
  world.damage(grenadier, { amount = 1, attacker = killer })
  t:equal(killer.xp, 3 + 125) -- 50 HE is 30 HP of the MCV, at 2500 / 600 each
end)

test("a dead Minelayer's mine still goes off, and earns nothing", function(t)
  local layer = field.spawn(t, "mnly")
  local tank = field.beside(t, layer, 512, "3tnk")
  layer:lay_mine()
  tank:move_to(layer.x - 1, layer.y)
  layer:destroy()
  t:run(60)
  t:equal({ tank.hp, #t:events("xp_gained") }, { 100, 0 })
end)

test("an on-board medic earns nothing", function(t)
  local transport = field.spawn(t, "apc")
  transport:add_bonus("std.on_board_medic")
  local rifleman = field.spawn(t, "e1", { hp = 10, inside = transport })
  t:run(160)
  t:equal({ rifleman.hp, transport.xp }, { 20, 0 })
end)
