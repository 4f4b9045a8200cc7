local field = require("tests.lib.field")
local blue, red, hit = field.blue, field.red, field.hit

test("storm bolt: 100 damage and 5 seconds of stun, for 75 mana, every 9 seconds", function(t)
  local thane, tank = blue(t, "thane", 10), red(t, "tank", 16)
  thane:cast("storm_bolt", tank)
  t:equal(
    { tank.hp, tank:stat("speed"), thane:meter("mana"), thane:cooldown("storm_bolt") },
    { 300, 0, 125, 135 }
  )
  t:run(seconds(5) - 1)
  t:ok(tank:has_status("disarmed"))
  t:run(1)
  t:equal({ tank:has_status("disarmed"), tank:stat("speed"), thane:meter("mana") }, { false, 2, 130 })
  t:run(seconds(4))
  thane:cast("storm_bolt", tank)
  t:run(seconds(9))
  t:ok(not thane:can_cast("storm_bolt", tank), "68 mana is too little")
end)

test("dispel: strips all magic within 5 of a point, and nothing else", function(t)
  local near, far = red(t, "tank", 15), red(t, "tank", 15.5)
  for _, tank in ipairs({ near, far }) do
    blue(t, "thane", 12):cast("storm_bolt", tank)
    hit(tank, 1, blue(t, "spitter", 12))
  end
  red(t, "priest", 4):cast("dispel", { 10, 20 })
  t:equal({ near:stacks("stunned"), near:stacks("corroded"), far:stacks("stunned") }, { 0, 1, 1 })
end)

test("hex: a sheep for 3 seconds, then exactly as before, though the witch dies", function(t)
  local witch, thane = blue(t, "witch", 10), red(t, "thane", 15, { hp = 333 })
  local hero = red(t, "hero", 14, { xp = 90 })
  hero:cast("learn_might")
  thane:cast("storm_bolt", blue(t, "tank", 12))
  witch:cast("hex", thane)
  blue(t, "witch", 10):cast("hex", hero)
  witch:destroy()
  t:run(seconds(3) - 1)
  t:equal({ thane.type.id, hero.type.id }, { "sheep", "sheep" })
  t:run(1)
  t:equal(
    { thane.type.id, thane.hp, thane:meter("mana"), thane:cooldown("storm_bolt") },
    { "thane", 333, 125, 90 }
  )
  t:equal({ hero.xp, hero.rank, hero:meter("skill_points"), hero:stat("firepower") }, { 90, 2, 1, 110 })
  t:equal(#t:events("rank_reached"), 2)
end)

test("iron curtain: 50 seconds for the vehicles of a 3 by 3, though the device dies", function(t)
  local device, tank = blue(t, "curtain_device", 5), blue(t, "tank", 31.5, { y = 21.5 })
  local outside, soldier = blue(t, "tank", 32), blue(t, "rifleman", 29)
  device:cast("iron_curtain", { x = 30, y = 20 })
  t:equal({ soldier.alive, device:cooldown("iron_curtain") }, { false, seconds(300) })
  device:destroy()
  t:run(seconds(50) - 1)
  hit(tank, 10)
  hit(outside, 10)
  t:equal({ tank.hp, outside.hp }, { 400, 390 })
  t:run(1)
  hit(tank, 10)
  t:equal(tank.hp, 390)
end)

test("erasure: frozen and immune, and gone after 400 / 8 ticks", function(t)
  local tank = red(t, "tank", 15)
  blue(t, "eraser", 10):cast("erasure", tank)
  hit(tank, 10)
  t:run(49)
  t:equal({ tank.hp, tank:stat("speed"), tank:has_status("disarmed") }, { 400, 0, true })
  t:run(1)
  t:equal({ tank.alive, #t:events("unit_destroyed") }, { false, 0 })
end)

test("erasure: the victim is saved if the eraser dies", function(t)
  local eraser, tank = blue(t, "eraser", 10), red(t, "tank", 15)
  eraser:cast("erasure", tank)
  t:run(49)
  eraser:destroy()
  t:run(50)
  t:equal({ tank.alive, tank:has_status("invulnerable") }, { true, false })
end)

test("radiation: 20, 15, 10 and 5 within 3 cells, though its maker dies", function(t)
  local maker, near, far = blue(t, "irradiator", 10), red(t, "tank", 19), red(t, "tank", 19.5)
  maker:cast("radiation", { 16, 20 })
  maker:destroy()
  for _, hp in ipairs({ 380, 365, 355, 350, 350 }) do
    t:run(seconds(1))
    t:equal({ near.hp, far.hp }, { hp, 400 })
  end
  t:equal(world.nearby(16, 20, 1, { kind = "prop" }), {})
end)

test("skill points: one a rank, for four skills of three levels", function(t)
  local hero = blue(t, "hero", 10)
  t:ok(not hero:can_cast("learn_might"))
  hero:add_xp(40 * 7)
  for _, skill in ipairs({ "might", "might", "might", "might", "haste", "vigour", "reach" }) do
    hero:cast("learn_" .. skill)
  end
  t:equal(
    { hero:stat("firepower"), hero:stat("fire_rate"), hero.max_hp, hero:stat("range") },
    { 130, 110, 660, 5.5 }
  )
  t:equal(hero:meter("skill_points"), 1)
end)

test("reincarnation: back whole after 7 seconds, once in 240", function(t)
  local chieftain = blue(t, "chieftain", 10)
  for _, wait in ipairs({ 233, 232 }) do
    hit(chieftain, 9999)
    hit(chieftain, 9999)
    t:run(seconds(7) - 1)
    t:equal({ chieftain.alive, chieftain.on_map }, { true, false })
    t:run(1)
    t:equal({ chieftain.hp, chieftain.on_map, chieftain.x }, { 500, true, 10 })
    t:run(seconds(wait))
  end
  hit(chieftain, 9999)
  t:ok(not chieftain.alive)
end)

test("erasure: a stun, an order to move or a change of sides saves the victim", function(t)
  local upsets = {
    function(eraser)
      eraser:add_status("silenced")
    end,
    function(eraser)
      eraser:move_to(eraser.x, 40)
    end,
    function(eraser, victim)
      victim:set_house(eraser.house)
    end,
  }
  for place, upset in ipairs(upsets) do
    local eraser, victim = blue(t, "eraser", 100 * place), red(t, "tank", 100 * place + 4)
    eraser:cast("std.erasure", victim)
    upset(eraser, victim)
    t:run(60)
    t:equal({ victim.alive, victim:has_status("invulnerable") }, { true, false }, "upset " .. place)
  end
end)
