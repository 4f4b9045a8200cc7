local field = require("tests.lib.field")
local blue, red, each = field.blue, field.red, field.each

test("speed is not rounded", function(t)
  local unit = blue(t, "dummy")
  field.modify(unit, "speed", { scale = 0.01 })
  unit:move_to(100, 10)
  t:run(400)
  t:near(unit.x, 11, 1 / 256)
end)

test("a unit stops exactly where it was sent", function(t)
  local unit = blue(t, "dummy")
  unit:move_to(13, 14)
  t:run(22)
  t:equal({ unit.x, unit.y, unit.idle }, { 13, 14, true })
  t:equal(each(t, "moving_changed", "moving"), { true, false })
end)

test("land units walk round water, and ships keep to it", function(t)
  world.add_water(20, 0, 10, 40)
  world.add_water(20, 30, 40, 10)
  local tank, boat = blue(t, "tank"), blue(t, "boat", 25, 5)
  tank:move_to(40, 10)
  boat:move_to(55, 50)
  t:run(700)
  t:equal({ tank.x, tank.y }, { 40, 10 })
  t:equal({ boat.x, boat.y }, { 55, 40 })
  local arrival = t:events("moving_changed")[4]
  t:ok(arrival.unit == tank and arrival.tick > 400, "the way round is over 100 cells")
end)

test("a crusher kills enemy infantry outright, and spares friends", function(t)
  local roller, victim, friend = blue(t, "roller"), red(t, "soldier", 13), blue(t, "soldier", 12)
  field.modify(victim, "vulnerability", { scale = 0 })
  roller:move_to(16, 10)
  t:run(60)
  local hit = t:events("damage_dealt")[1]
  t:equal(
    { hit.cause, hit.lost, hit.attacker, victim.alive, friend.hp },
    { "crush", 100, roller, false, 100 }
  )
end)

test("infantry that scatter when warned get away, unless they hold", function(t)
  for y, hold_fire in pairs({ [10] = false, [20] = true }) do
    local victim = red(t, "soldier", 14, y, { hold_fire = hold_fire })
    victim:add_bonus("proving-ground.nimble")
    blue(t, "roller", 10, y):move_to(18, y)
    t:run(80)
    t:equal(victim.alive, not hold_fire)
  end
end)

test("a charge destroys a structure after its fuse, unless it is invulnerable", function(t)
  local sapper, target, safe = blue(t, "sapper"), red(t, "pad", 12), red(t, "pad", 8)
  safe:add_status("invulnerable")
  sapper:attack(target)
  t:run(1)
  sapper:attack(safe)
  t:run(19)
  t:ok(target.alive and target:has_status("c4"))
  t:run(2)
  local death = t:events("unit_destroyed")[1]
  t:equal({ death.tick, death.cause, death.killer }, { 21, "c4", sapper })
  t:equal({ safe.alive, safe:has_status("c4") }, { true, false })
end)

test("a mine waits for an enemy that it is meant for, at the strength it was laid with", function(t)
  local layer = blue(t, "layer", 20.5, 10.5)
  field.amend(layer, "mine_laid", "amount", 450)
  layer:lay_mine()
  layer:lay_mine()
  t:equal(layer.ammo, 1)
  layer:move_to(20, 20)
  local walkers = { blue(t, "dummy", 18, 10.5), red(t, "medic", 19, 10.5), red(t, "dummy", 12, 10.5) }
  walkers[4] = red(t, "dummy", 10, 10.5)
  for _, walker in ipairs(walkers) do
    walker:move_to(24, 10.5)
  end
  t:run(80)
  t:equal(each(t, "damage_dealt", "victim"), { walkers[3] })
  local hit = t:events("damage_dealt")[1]
  t:equal({ hit.lost, hit.cause, hit.attacker }, { 450, "mine", layer })
end)

test("a chronoshift moves a unit and its passengers, and brings them back", function(t)
  local carrier = blue(t, "carrier")
  local rider = t:spawn("soldier", { house = "blue", inside = carrier })
  carrier:chronoshift(50, 60)
  t:run(2699)
  t:equal({ rider.x, rider.y, carrier:has_status("chronoshifted") }, { 50, 60, true })
  t:run(1)
  t:equal({ rider.x, rider.y, carrier:has_status("chronoshifted") }, { 10, 10, false })
end)

test("handlers can make a chronoshift lasting, or deadly to passengers", function(t)
  local carrier = blue(t, "carrier")
  t:spawn("soldier", { house = "blue", inside = carrier })
  field.amend(carrier, "unit_shifted", "ticks", 0)
  field.amend(carrier, "passenger_endangered", "survives", false)
  carrier:chronoshift(50, 60)
  t:equal({ carrier.x, carrier:has_status("chronoshifted"), #carrier:passengers() }, { 50, false, 0 })
  t:equal(each(t, "unit_destroyed", "cause"), { "chronoshift" })
end)

test("a transport takes what it has seats for, and lets it out", function(t)
  local carrier, tank = blue(t, "carrier"), blue(t, "tank", 11)
  local squad = { blue(t, "soldier", 11), blue(t, "soldier", 13), blue(t, "soldier", 14) }
  tank:enter(carrier)
  carrier:enter(carrier)
  for _, soldier in ipairs(squad) do
    soldier:enter(carrier)
  end
  t:run(40)
  t:equal(carrier:passengers(), { squad[1], squad[2] })
  t:equal(#tank:nearby(10), 2)
  carrier:unload()
  t:equal({ #carrier:passengers(), #tank:nearby(10) }, { 0, 4 })
end)

test("passengers leave a wreck on land, and go down with a ship", function(t)
  local killer = red(t, "tank")
  for type, survives in pairs({ carrier = true, ferry = false }) do
    local transport = blue(t, type, 30)
    local rider = t:spawn("soldier", { house = "blue", inside = transport })
    world.damage(transport, { amount = 999, attacker = killer })
    t:equal(rider.alive, survives, type)
  end
  t:equal(each(t, "damage_dealt", "lost"), { 200, 400, 100 })
  local death = t:events("unit_destroyed")[3]
  t:equal({ death.cause, death.killer }, { "transport", killer })
end)
