-- The worked examples of the veterancy rules that are set in Red Alert. They share their
-- numbering with td's, and one that covers both games has a half in each.
local field = require("std.tests.lib.field")

test("example 2: a rifleman hits a Heavy Tank", function(t)
  local hit = field.duel(t, "e1", 0, "3tnk")
  t:equal({ hit.lost, hit.attacker.xp }, { 4, 9 })
end)

test("example 6: C4 counts for the HP that the building had left", function(t)
  local tanya = field.spawn(t, "e7")
  local coil = field.beside(t, tanya, 512, "tsla", { hp = 300 })
  tanya:attack(coil)
  t:run(100)
  t:equal({ coil.alive, tanya.xp }, { false, 1125 })
end)

test("example 7: a sunken transport's passengers count too", function(t)
  world.add_water(0, 0, 100, 100)
  local cruiser = field.spawn(t, "ca")
  local transport = field.beside(t, cruiser, 1024, "lst", { hp = 35 })
  field.spawn(t, "2tnk", { house = "red", hp = 200, inside = transport })
  field.spawn(t, "e1", { house = "red", inside = transport })
  field.shoot(t, cruiser, transport)
  local awards = t:events("xp_gained")
  t:equal({ awards[1].amount, awards[2].amount, awards[3].amount }, { 70, 400, 100 })
  t:equal(cruiser.xp, 570)
end)

test("example 8: the Iron Curtain adds half to XP", function(t)
  t:equal(field.duel(t, "2tnk", 0, "3tnk").attacker.xp, 71)
  local tank = field.spawn(t, "2tnk")
  tank:add_status("invulnerable", 675)
  field.shoot(t, tank, field.beside(t, tank, 512, "3tnk"))
  t:equal(tank.xp, 106)
end)

test("unlike example 10, a General, who costs nothing, ranks as if he cost 100", function(t)
  local general = field.duel(t, "gnrl", 0, "e1").attacker
  t:equal({ general.rank, general.xp, general.next_rank_xp }, { 0, 2, 100 })
end)

test("example 11: a Medic earns XP on the HP restored", function(t)
  local medic = field.spawn(t, "medi")
  local rifleman = field.beside(t, medic, 256, "e1", { house = "blue", hp = 20 })
  field.shots(t, medic, rifleman, 1)
  t:equal({ rifleman.hp, medic.xp }, { 50, 60 })
end)

test("example 12: a mine keeps the rank at which it was laid, and pays its layer", function(t)
  local layer = field.spawn(t, "mnly", { rank = 2 })
  local x, y, xp = layer.x, layer.y, layer.xp
  local tank = field.beside(t, layer, 1024, "3tnk")
  layer:lay_mine()
  layer:move_to(x, y + 5)
  tank:move_to(x - 2, y)
  t:run(150)
  t:equal({ tank.max_hp - tank.hp, layer.xp - xp }, { 360, 855 })
end)

test("example 14: firepower rounds to nearest", function(t)
  local firepower = field.by_rank(function(rank)
    return field.duel(t, "arty", rank, "mcv").amount
  end)
  t:equal(firepower, { 150, 158, 165, 173 })
end)

test("example 16: the wait shrinks with rank", function(t)
  local waits = field.by_rank(function(rank)
    local tank = field.spawn(t, "2tnk", { rank = rank })
    local ticks = field.rhythm(field.shots(t, tank, field.dummy(t, tank), 3))
    return ticks[3] - ticks[2]
  end)
  t:equal(waits, { 50, 48, 45, 43 })
end)

test("example 18: planes get no faster", function(t)
  for rank = 0, 3 do
    t:near(field.speed(field.spawn(t, "mig", { rank = rank })), 51, 0.001)
  end
end)

test("example 19: elite Rocket Infantry sprint", function(t)
  t:near(field.speed(field.spawn(t, "e3", { rank = 2 })), 8, 1)
  t:near(field.speed(field.spawn(t, "e3", { rank = 3 })), 16, 1)
end)

test("example 21: a Mammoth Tank heals past half from rank 2", function(t)
  local green = field.spawn(t, "4tnk", { rank = 1, hp = 290 })
  local seasoned = field.spawn(t, "4tnk", { rank = 2, hp = 290 })
  t:run(1400)
  t:equal({ green.hp, seasoned.hp }, { 300, 390 })
end)

test("example 22: a Turret heals past half at rank 3", function(t)
  local seasoned = field.spawn(t, "gun", { rank = 2, hp = 190 })
  local elite = field.spawn(t, "gun", { rank = 3, hp = 190 })
  t:run(2100)
  t:equal({ seasoned.hp, elite.hp }, { 200, 290 })
end)

test("example 26: splash is divided by distance", function(t)
  for leptons, lost in pairs({ [0] = 90, [59] = 90, [60] = 45, [200] = 15 }) do
    local gun = field.spawn(t, "arty")
    local bystander = field.beside(t, gun, 1024 + leptons, "mcv")
    field.shoot(t, gun, field.beside(t, gun, 1024, "2tnk"))
    t:equal(bystander.max_hp - bystander.hp, lost, leptons .. " leptons")
  end
end)

test("example 28: an elite Yak pierces armour", function(t)
  t:equal({ field.duel(t, "yak", 2, "2tnk").lost, field.duel(t, "yak", 3, "2tnk").lost }, { 11, 35 })
end)

test("example 29: high-explosive missiles", function(t)
  t:equal({ field.duel(t, "mig", 2, "e7").lost, field.duel(t, "mig", 3, "e7").lost }, { 17, 52 })
end)

test("example 30: an elite Pillbox reaches a cell further", function(t)
  for leptons, shots in pairs({ [1536] = 1, [1537] = 0 }) do
    local pillbox = field.spawn(t, "pbox", { rank = 3, stance = "guard" })
    field.beside(t, pillbox, leptons, "mcv")
    t:run(30)
    t:equal(#field.events(t, "weapon_fired", { unit = pillbox }), shots)
  end
end)

test("example 33: an elite Heavy Tank fires fours", function(t)
  local tank = field.spawn(t, "3tnk", { rank = 3 })
  t:equal(field.rhythm(field.shots(t, tank, field.dummy(t, tank), 5)), { 0, 3, 9, 12, 73 })
end)

test("example 37: a Flamethrower's death blast shrinks with rank", function(t)
  local blasts = field.by_rank(function(rank)
    return field.death_blast(t, "e4", rank)
  end)
  t:equal(blasts, { 40, 28, 16, 4 })
end)

test("example 42: the V2 reloads faster with rank", function(t)
  local ticks = field.by_rank(function(rank)
    return field.refill(t, field.spawn(t, "v2rl", { rank = rank, ammo = 0 }))
  end)
  t:equal(ticks, { 450, 429, 409, 261 })
end)

test("example 43: an elite Hind rearms in half the time", function(t)
  t:equal(field.refill(t, field.docked(t, "hind", { rank = 2, ammo = 0 })), 432)
  t:equal(field.refill(t, field.docked(t, "hind", { rank = 3, ammo = 0 })), 216)
end)

test("example 44: an elite Hind is repaired on its pad", function(t)
  local hind = field.docked(t, "hind", { rank = 3, hp = 50 })
  t:run(280)
  t:equal(50 + field.healed(t, hind, "std.free_repair"), 150)
end)

test("example 45: an elite Phase Transport heals its passenger", function(t)
  local rifleman = field.spawn(t, "e1", { hp = 10, inside = field.spawn(t, "stnk", { rank = 3 }) })
  t:run(224)
  t:equal(rifleman.hp, 26)
end)

test("example 46: an elite Medic treats himself, then waits as usual", function(t)
  local medic = field.spawn(t, "medi", { rank = 3, hp = 10 })
  t:run(70)
  t:equal(medic.hp, 68)
  t:run(10)
  t:equal(medic.hp, 80)
end)

test("example 47: an elite Mechanic's gift is capped short of a promotion", function(t)
  for xp, gift in pairs({ [0] = 57, [780] = 10 }) do
    local mechanic = field.spawn(t, "mech", { rank = 3 })
    local tank = field.beside(t, mechanic, 256, "2tnk", { house = "blue", hp = 100 })
    tank:add_xp(xp)
    field.shots(t, mechanic, tank, 1)
    mechanic:stop()
    t:equal({ tank.hp - 100, tank.xp - xp }, { 115, gift })
  end
end)

test("example 48: lightning jumps two thirds of the weapon's range", function(t)
  for type, figures in pairs({ shok = { 597, 52 }, ttnk = { 1194, 115 }, tsla = { 1450, 115 } }) do
    local radius, damage = unpack(figures)
    for leptons, lost in pairs({ [radius] = damage, [radius + 1] = 0 }) do
      local zapper = field.spawn(t, type, { rank = 3 })
      local second = field.beside(t, zapper, 512 + leptons, "mcv")
      field.shoot(t, zapper, field.beside(t, zapper, 512, "mcv"))
      t:equal(second.max_hp - second.hp, lost, type .. " at " .. leptons)
    end
  end
end)

test("example 49: an elite Mammoth Tank raises its own Iron Curtain", function(t)
  local mammoth = field.spawn(t, "4tnk", { rank = 3 })
  local attacker = field.beside(t, mammoth, 512, "2tnk")
  local lost = {}
  for index, tick in ipairs({ 0, 299, 300, 1799, 1800 }) do
    t:run(tick - world.tick)
    local hp = mammoth.hp
    world.damage(mammoth, { amount = 30, warhead = "ap", attacker = attacker }) -- its shell, with no flight
    lost[index] = hp - mammoth.hp
  end
  t:equal(lost, { 0, 0, 21, 21, 0 })
end)

test("example 50: an elite Minelayer regrows its mines", function(t)
  local layer = field.spawn(t, "mnly", { rank = 3, ammo = 0 })
  local mines = {}
  for index, tick in ipairs({ 299, 300, 2000 }) do
    t:run(tick - world.tick)
    mines[index] = layer.ammo
  end
  t:equal(mines, { 0, 1, 5 })
end)

test("example 51: elite planes get twice the shots from a load", function(t)
  t:equal({ field.shots_per_load(t, "mig", 2), field.shots_per_load(t, "mig", 3) }, { 3, 6 })
  t:equal({ field.shots_per_load(t, "yak", 2), field.shots_per_load(t, "yak", 3) }, { 15, 30 })
end)

test("example 52: an elite Destroyer's sonar", function(t)
  local destroyer = field.spawn(t, "dd")
  local near = field.hidden(t, field.beside(t, destroyer, 2687, "ss"))
  local far = field.hidden(t, field.beside(t, destroyer, -2688, "ss"))
  local promoted = world.tick
  destroyer:add_xp(6000)
  t:equal({ near:has_status("hidden"), far:has_status("hidden") }, { false, true })
  t:equal(field.starts_cloaking(t, near) - promoted, 225)
  t:run(224)
  t:ok(near:has_status("hidden"))
  t:run(1)
  t:equal({ near:has_status("hidden"), far:has_status("hidden") }, { false, true })
end)

test("example 53: an elite dog leads the idle dogs within ten cells", function(t)
  local leader = field.spawn(t, "dog", { rank = 3 })
  local near = field.beside(t, leader, -2560, "dog", { house = "blue" })
  local far = field.beside(t, leader, -2561, "dog", { house = "blue" })
  local prey = field.beside(t, leader, 2048, "e1")
  leader:attack(prey)
  t:run(1)
  t:equal({ near.target == prey, far.target == prey }, { true, false })
end)

test("example 54: an elite APC's passengers survive a chronoshift", function(t)
  t:equal({ field.chronoshift_survivors(t, "apc", 2), field.chronoshift_survivors(t, "apc", 3) }, { 0, 5 })
end)

test("example 57: an elite Missile Sub dives sooner", function(t)
  t:equal({ field.dive_delay(t, "msub", 2), field.dive_delay(t, "msub", 3) }, { 18, 9 })
end)

test("example 58: an elite Tanya heals in hiding, until a dog comes near", function(t)
  local tanya = field.spawn(t, "e7", { rank = 3, hp = 60 })
  field.beside(t, tanya, -1793, "dog")
  t:run(840)
  t:equal({ tanya.hp, tanya:has_status("hidden") }, { 70, true })
  field.beside(t, tanya, 1792, "dog")
  t:run(1)
  t:equal(tanya:has_status("hidden"), false)
  t:run(200)
  t:equal(field.cloak_level(tanya), 0)
end)
