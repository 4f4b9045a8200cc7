local field = require("tests.lib.field")
local blue, red, each = field.blue, field.red, field.each

local function lost_at(t, warhead, distances)
  local victims, lost = {}, {}
  for index, distance in ipairs(distances) do
    victims[index] = red(t, "dummy", 10 + distance)
  end
  world.blast(10, 10, { amount = 100, warhead = warhead })
  for index, victim in ipairs(victims) do
    lost[index] = 1000 - victim.hp
  end
  return lost
end

test("halving falloff", function(t)
  t:equal(lost_at(t, "halving", { 0, 63 / 256, 0.25, 1, 383 / 256, 1.5 }), { 100, 100, 50, 6, 3, 0 })
end)

test("dividing falloff", function(t)
  t:equal(lost_at(t, "dividing", { 0, 0.25, 0.5, 0.75, 1.25, 1.5 }), { 100, 100, 50, 33, 20, 0 })
end)

test("linear falloff includes its edge", function(t)
  t:equal(lost_at(t, "sloping", { 0, 1, 2, 513 / 256 }), { 100, 75, 50, 0 })
end)

test("splash hurts friends and the hidden, but not the shooter or what is airborne", function(t)
  local gunner, friend, chopper = blue(t, "dummy"), blue(t, "dummy"), red(t, "chopper")
  friend:add_status("hidden")
  gunner:fire(red(t, "dummy"), { weapon = "shell" })
  t:equal({ gunner.hp, friend.hp, chopper.hp }, { 1000, 900, 200 })
end)

test("distance is the larger difference and half the smaller", function(t)
  local here, there = blue(t, "dummy"), red(t, "dummy", 14, 13)
  t:equal(here:distance_to(there), 5.5)
  t:equal({ #here:nearby(5.5), #here:nearby(5.49), #here:nearby(-1), #here:nearby(1e300) }, { 1, 0, 0, 1 })
end)

test("a handler, vulnerability and armour apply in that order", function(t)
  local victim = red(t, "plated")
  field.amend(victim, "damage_taken", "amount", 7)
  field.modify(victim, "vulnerability", { scale = 0.9 })
  world.damage(victim, { amount = 100, warhead = "plain" })
  t:equal(victim.hp, 997)
  world.damage(victim, { amount = 100 })
  t:equal(victim.hp, 991)
end)

test("at 0% nothing is lost, below it the hit heals, and no unit picks either", function(t)
  local ghost, sponge = red(t, "ghost", 12), red(t, "sponge", 12, 10, { hp = 500 })
  local tank = blue(t, "tank", 10, 10, { stance = "hunt" })
  t:run(40)
  t:equal(#t:events("weapon_fired"), 0)
  tank:fire(ghost)
  tank:fire(sponge)
  t:equal({ ghost.hp, sponge.hp }, { 1000, 550 })
end)

test("an invulnerable unit is not hit", function(t)
  local victim = red(t, "dummy")
  victim:add_status("invulnerable")
  world.damage(victim, { amount = 100 })
  t:equal({ victim.hp, #t:events("damage_dealt") }, { 1000, 0 })
end)

test("absurd figures are clamped", function(t)
  local unit = red(t, "dummy", 10, 10, { hp = 500 })
  world.damage(unit, { amount = -1e300 })
  unit:heal(-1e300)
  t:equal(unit.hp, 500)
  unit:heal(1e300)
  t:equal(unit.hp, 1000)
  field.modify(unit, "speed", { scale = 1e300 })
  unit:move_to(-1e300, 1e300)
  t:run(2)
  t:equal({ unit.x, unit.y }, { 0, 1024 })
  unit.house:add_credits(1e300)
  unit.house:add_credits(1e300)
  t:equal(unit.house.credits, 1e15)
  world.blast(1e300, -1e300, { amount = 1e300, radius = -1 })
  world.damage(unit, { amount = 1e300, warhead = "flat" })
  t:equal(each(t, "damage_dealt", "lost"), { 1000 })
end)

test("a change of max_hp never heals or kills", function(t)
  local unit = blue(t, "dummy", 10, 10, { hp = 600 })
  field.modify(unit, "max_hp", { scale = 2 })
  t:equal({ unit.hp, unit.max_hp }, { 600, 2000 })
  unit:remove_bonus("proving-ground.modified")
  field.modify(unit, "max_hp", { scale = -1 })
  t:equal({ unit.hp, unit.max_hp, unit.alive }, { 1, 1, true })
  unit:remove_bonus("proving-ground.modified")
  t:reload()
  t:equal({ unit.hp, unit.max_hp }, { 1, 1000 })
end)

test("a long chain of death blasts kills all, and credits nobody", function(t)
  local bombs = {}
  for index = 1, 300 do
    bombs[index] = red(t, "bomb", 10 + index)
  end
  bombs[1]:destroy()
  t:equal(#t:events("unit_destroyed"), 300)
  local last = t:events("unit_destroyed")[300]
  t:equal({ last.unit, last.cause, last.killer }, { bombs[300], "explosion", nil })
end)

test("a handler sets a death blast's strength and credit", function(t)
  local bomb, other, victim = red(t, "bomb"), red(t, "bomb", 30), blue(t, "dummy", 11)
  field.amend(bomb, "unit_exploding", "amount", 7)
  bomb:destroy()
  t:equal(victim.hp, 993)
  blue(t, "dummy", 31)
  field.amend(other, "unit_exploding", "attacker", victim)
  other:destroy()
  t:equal(t:events("damage_dealt")[2].attacker, victim)
end)

test("a healing shot touches only its target, and stops at full health", function(t)
  local medic = blue(t, "medic")
  local patient, other = blue(t, "soldier", 11, 10, { hp = 50 }), blue(t, "soldier", 11, 10, { hp = 50 })
  medic:attack(patient)
  t:run(50)
  t:equal(each(t, "unit_healed", "restored"), { 30, 20 })
  t:equal({ other.hp, medic.idle }, { 50, true })
end)

test("replacement keeps the health fraction, the order and the attacker", function(t)
  local unit, enemy = blue(t, "tank", 10, 10, { hp = 100 }), red(t, "soldier", 12)
  enemy:attack(unit)
  unit:move_to(11, 10)
  unit:replace_with("dummy")
  t:equal({ unit.type.id, unit.hp, unit.order, enemy.target }, { "dummy", 250, "move", unit })
end)

test("the unit whose bonus heals is the healer", function(t)
  local nurse, patient = blue(t, "dummy"), blue(t, "dummy", 12, 10, { hp = 100 })
  nurse:add_bonus("nurse")
  t:run(1)
  t:equal({ patient.hp, t:events("unit_healed")[1].healer }, { 110, nurse })
end)
