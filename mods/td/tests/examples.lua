-- The worked examples of the veterancy rules that are set in Tiberian Dawn. They share their
-- numbering with ra's, and one that covers both games has a half in each.
local field = require("std.tests.lib.field")

test("example 1: a Medium Tank hits a Light Tank", function(t)
  local hit = field.duel(t, "mtnk", 0, "ltnk")
  t:equal({ hit.lost, hit.attacker.xp }, { 30, 60 })
end)

test("example 3: overkill earns nothing", function(t)
  t:equal(field.duel(t, "obli", 0, "mtnk", { hp = 20 }).attacker.xp, 40)
end)

test("example 4: a visceroid counts as costing 5000", function(t)
  local hit = field.duel(t, "mtnk", 0, "vice")
  t:equal({ hit.lost, hit.attacker.xp }, { 22, 733 })
end)

test("example 5: a crushed soldier counts for the HP he had left", function(t)
  local harvester = field.spawn(t, "harv")
  field.drive_over(t, harvester, "e3", { hp = 10 })
  t:equal(harvester.xp, 120)
end)

test("example 9: ranks come at 1, 3 and 6 times the cost", function(t)
  for xp, rank in pairs({ [799] = 0, [800] = 1, [2399] = 1, [2400] = 2, [4799] = 2, [4800] = 3 }) do
    local tank = field.spawn(t, "mtnk")
    tank:add_xp(xp)
    t:equal(tank.rank, rank, xp .. " XP")
  end
end)

test("example 13: firepower rounds down", function(t)
  local firepower = field.by_rank(function(rank)
    return field.duel(t, "arty", rank, "mcv").amount
  end)
  t:equal(firepower, { 150, 157, 165, 172 })
end)

test("example 15: the wait shrinks with rank", function(t)
  local waits = field.by_rank(function(rank)
    local tank = field.spawn(t, "mtnk", { rank = rank })
    local ticks = field.rhythm(field.shots(t, tank, field.dummy(t, tank), 3))
    return ticks[3] - ticks[2]
  end)
  t:equal(waits, { 53, 50, 48, 46 })
end)

test("example 17: damage taken shrinks with rank", function(t)
  local lost = field.by_rank(function(rank)
    return field.duel(t, "obli", 0, "mtnk", { rank = rank }).lost
  end)
  t:equal(lost, { 200, 180, 160, 140 })
end)

test("example 18: speed grows with rank", function(t)
  for index, speed in ipairs({ 18, 19, 21, 23 }) do
    local tank = field.spawn(t, "mtnk", { rank = index - 1 })
    local start = tank.x
    tank:move_to(start + 20, tank.y)
    t:run(50)
    t:near((tank.x - start) * 256 / 50, speed, 1)
  end
end)

test("example 19: elite Rocket Infantry sprint", function(t)
  t:near(field.speed(field.spawn(t, "e3", { rank = 2 })), 7, 1)
  t:near(field.speed(field.spawn(t, "e3", { rank = 3 })), 13, 1)
end)

test("example 20: self-heal stops at half", function(t)
  local tank = field.spawn(t, "mtnk", { rank = 2, hp = 100 })
  t:run(240)
  t:equal(tank.hp, 110)
  t:run(9000 - 240)
  t:equal(tank.hp, 200)
end)

test("example 23: an elite Harvester heals twice as fast", function(t)
  local harvester = field.spawn(t, "harv", { rank = 3, hp = 300 })
  t:run(160)
  t:equal(harvester.hp, 320)
end)

test("example 24: the elite Harvester and MLRS are tough", function(t)
  t:equal(field.duel(t, "obli", 0, "harv", { rank = 3 }).lost, 80)
  local launcher = field.spawn(t, "msam", { rank = 3 })
  world.damage(launcher, { amount = 100, warhead = "laser" })
  t:equal(launcher.max_hp - launcher.hp, 50)
end)

test("example 25: splash halves with distance", function(t)
  for leptons, lost in pairs({ [0] = 84, [64] = 42, [200] = 10, [384] = 0 }) do
    local gun = field.spawn(t, "arty")
    local bystander = field.beside(t, gun, 1024 + leptons, "mcv")
    field.shoot(t, gun, field.beside(t, gun, 1024, "mtnk"))
    t:equal(bystander.max_hp - bystander.hp, lost, leptons .. " leptons")
  end
end)

test("example 27: armour-piercing ammo", function(t)
  for type, lost in pairs({ e1 = 17, gtwr = 9, jeep = 9, mtnk = 12 }) do
    t:equal(field.duel(t, "e1", 3, type).lost, lost, type)
  end
end)

test("example 29: high-explosive missiles", function(t)
  t:equal({ field.duel(t, "bike", 2, "rmbo").lost, field.duel(t, "bike", 3, "rmbo").lost }, { 8, 29 })
end)

test("example 30: an elite Grenadier throws a cell further", function(t)
  for leptons, throws in pairs({ [1088] = 1, [1089] = 0 }) do
    local grenadier = field.spawn(t, "e2", { rank = 3, stance = "guard" })
    field.beside(t, grenadier, leptons, "mcv")
    t:run(30)
    t:equal(#field.events(t, "weapon_fired", { unit = grenadier }), throws)
  end
end)

test("example 31: an elite Medium Tank fires pairs", function(t)
  local tank = field.spawn(t, "mtnk", { rank = 3 })
  t:equal(field.rhythm(field.shots(t, tank, field.dummy(t, tank), 4)), { 0, 9, 55, 64 })
end)

test("example 32: an elite Mammoth Tank fires fours", function(t)
  local tank = field.spawn(t, "htnk", { rank = 3 })
  t:equal(field.rhythm(field.shots(t, tank, field.dummy(t, tank), 5)), { 0, 9, 21, 30, 102 })
end)

test("example 34: an elite SAM Site fires twice its missiles, in fours", function(t)
  local site = field.spawn(t, "sam", { rank = 3 })
  t:equal(
    field.rhythm(field.shots(t, site, field.dummy(t, site, "tran"), 8)),
    { 0, 9, 21, 30, 76, 85, 97, 106 }
  )
  t:set("td.sam_missiles", 3)
  site = field.spawn(t, "sam", { rank = 3 })
  t:equal(field.rhythm(field.shots(t, site, field.dummy(t, site, "tran"), 7)), { 0, 9, 21, 30, 76, 85, 131 })
end)

test("example 35: an elite Flame Tank spares friends that it is not aiming at", function(t)
  local tank = field.spawn(t, "ftnk", { rank = 3 })
  local friend = field.beside(t, tank, 512, "e2", { house = "blue" })
  field.shoot(t, tank, field.beside(t, tank, 512, "mcv", { house = "blue" }))
  t:equal(friend.max_hp - friend.hp, 4)
  t:equal(field.duel(t, "ftnk", 3, "e2", { house = "blue" }).lost, 50)
  t:equal(#t:events("xp_gained"), 0)
  t:equal(field.duel(t, "ftnk", 0, "e2", { house = "blue" }).attacker.xp, 0)
end)

test("example 36: a green Flamethrower burns himself", function(t)
  local hit = field.duel(t, "e1", 0, "e4")
  t:equal({ 70 - hit.victim.hp, hit.attacker.xp }, { 20, 42 })
  t:equal(70 - field.duel(t, "e1", 0, "e4", { rank = 1 }).victim.hp, 13)
end)

test("example 37: a Flamethrower's death blast shrinks with rank", function(t)
  local blasts = field.by_rank(function(rank)
    return field.death_blast(t, "e4", rank)
  end)
  t:equal(blasts, { 80, 56, 32, 8 })
end)

test("example 38: a Chem Soldier's victims rise as visceroids", function(t)
  local kills = 500
  for index, percent in ipairs({ 10, 15, 20, 25 }) do
    local soldier, risen = t:spawn("e5", { house = "blue", rank = index - 1, at = { 30, 30 * index } }), 0
    for _ = 1, kills do
      -- Blue's own, so that no XP changes the rank.
      world.damage(
        field.beside(t, soldier, 1024, "e6", { house = "blue" }),
        { amount = 1000, attacker = soldier }
      )
      for _, visceroid in ipairs(soldier:nearby(10, { type = "vice" })) do
        risen = risen + 1
        visceroid:remove()
      end
    end
    t:near(100 * risen / kills, percent, 2.5 * math.sqrt(percent * (100 - percent) / kills))
  end
end)

test("example 39: an elite Stealth Tank's cloak is armour", function(t)
  for level, lost in pairs({ [0] = 15, [19] = 11, [38] = 7 }) do
    local tank = field.spawn(t, "stnk", { rank = 3 })
    t:run(level)
    t:equal(field.cloak_level(tank), level)
    world.damage(tank, { amount = 30, warhead = "ap" }) -- a Medium Tank's shell, with no flight
    t:equal(tank.max_hp - tank.hp, lost)
  end
end)

test("example 40: from a Stealth Tank's last shot to its recloak", function(t)
  local function ticks_to_recloak(rank, keeps_target)
    local tank = field.spawn(t, "stnk", { rank = rank })
    local last_shot = field.shots(t, tank, field.dummy(t, tank), 2)[2]
    if keeps_target then
      tank:add_status("disarmed")
    else
      tank:stop()
    end
    return field.starts_cloaking(t, tank) - last_shot.tick
  end
  t:equal(
    { ticks_to_recloak(0, false), ticks_to_recloak(3, true), ticks_to_recloak(3, false) },
    { 63, 55, 27 }
  )
end)

test("example 41: a cloaked Commando fires 7 ticks after he gets a target", function(t)
  local commando = field.hidden(t, field.spawn(t, "rmbo", { rank = 3 }))
  local ordered = world.tick
  t:equal(field.shots(t, commando, field.dummy(t, commando, "e6"), 1)[1].tick - ordered, 7)
end)

test("example 42: the SSM Launcher reloads faster with rank", function(t)
  local ticks = field.by_rank(function(rank)
    return field.refill(t, field.spawn(t, "mlrs", { rank = rank, ammo = 1 }))
  end)
  t:equal(ticks, { 450, 428, 409, 260 })
end)

test("example 43: an elite Orca rearms in half the time", function(t)
  t:equal(field.refill(t, field.docked(t, "orca", { rank = 2, ammo = 0 })), 180)
  t:equal(field.refill(t, field.docked(t, "orca", { rank = 3, ammo = 0 })), 90)
end)

test("example 44: an elite Orca is repaired on its pad", function(t)
  local orca = field.docked(t, "orca", { rank = 3, hp = 50 })
  t:run(280)
  t:equal(50 + field.healed(t, orca, "std.free_repair"), 70)
end)

test("example 45: an elite GDI APC heals its passengers", function(t)
  local apc = field.spawn(t, "apc", { house = "gdi", rank = 3 })
  local rifleman = field.spawn(t, "e1", { house = "gdi", hp = 10, inside = apc })
  t:run(224)
  t:equal(rifleman.hp, 24)
end)

test("example 55: an elite Buggy crushes", function(t)
  t:equal(field.drive_over(t, field.spawn(t, "bggy", { rank = 2 }), "e2").hp, 50)
  t:equal(field.drive_over(t, field.spawn(t, "bggy", { rank = 3 }), "e2").alive, false)
end)

test("example 56: a veteran dodges a grenade", function(t)
  for rank, dodges in pairs({ [0] = false, [1] = true }) do
    local grenadier = field.spawn(t, "e2")
    local rifleman = field.beside(t, grenadier, 768, "e1", { rank = rank })
    grenadier:fire(rifleman)
    t:run(80)
    t:equal(rifleman.x ~= grenadier.x + 3 or rifleman.y ~= grenadier.y, dodges)
    t:equal(rifleman.hp > 40, dodges)
  end
end)

test("example 59: an elite APC's bonus follows its owner's side", function(t)
  for house, expected in pairs({ nod = { true, 10 }, gdi = { false, 13 } }) do
    local apc = field.spawn(t, "apc", { house = house, rank = 3 })
    local rifleman = field.spawn(t, "e1", { house = house, hp = 10, inside = apc })
    t:run(48)
    t:equal({ apc:has_status("hidden"), rifleman.hp }, expected, house)
  end
end)
