local fight = require("tests.lib.fight")
local spawn, enemy = fight.spawn, fight.enemy

-- Measures damage dealt, ticks between shots, cells moved in a second and HP lost to a hit of 100.
local function measure(t, rank)
  local tank, target = spawn(t, "round_tank", { rank = rank }), enemy(t, "round_tank")
  tank:attack(target)
  t:run(60)
  local shots = t:events("weapon_fired")
  local damage = t:events("damage_dealt")[1].lost
  tank:move_to(10, 500)
  t:run(15)
  local speed = math.floor((tank.y - 10) * 10 + 0.5) / 10
  world.damage(tank, { amount = 100 })
  return { damage, shots[2].tick - shots[1].tick, speed, tank.max_hp - tank.hp }
end

test("a rookie has no abilities", function(t)
  t:equal(measure(t, 0), { 100, 50, 10, 100 })
end)

test("E46: a veteran's four abilities in Red Alert 2", function(t)
  t:equal(measure(t, 1), { 110, 30, 12, 66 })
end)

test("E47: an elite swaps its weapon, and an ability in both lists applies once", function(t)
  for rank, damage in ipairs({ 16, 27 }) do
    local target = enemy(t, "conscript")
    spawn(t, "gi", { rank = rank }):fire(target)
    t:equal(target.max_hp - target.hp, damage)
  end
end)

test("E48: the same four in Tiberian Sun", function(t)
  t:set("final-blow.tiberian_sun", true)
  t:equal(measure(t, 1), { 125, 40, 12.5, 80 })
end)

test("an elite weapon brings its own range", function(t)
  local elite = spawn(t, "gi", { rank = 2, at = { 7, 10 } })
  elite:attack(enemy(t, "rhino"))
  t:run(5)
  t:equal({ t:events("weapon_fired")[1].weapon, elite.x }, { "elite_m60", 7 })
end)

test("an elite adds its own list to the veteran's, and an unlisted ability gives nothing", function(t)
  local veteran, elite = spawn(t, "flak_track", { rank = 1 }), spawn(t, "flak_track", { rank = 2 })
  t:equal({ veteran:stat("crusher"), elite:stat("crusher") }, { 0, 1 })
  t:near(elite:stat("firepower"), 110, 1e-9)
  t:equal(elite:stat("fire_rate"), 100)
end)

test("sight is an ability", function(t)
  t:set("std.veteran_abilities.sight", 2)
  t:equal(spawn(t, "sniper", { rank = 1 }):stat("sight"), 2 * spawn(t, "sniper"):stat("sight"))
end)

test("any bonus can be an ability, from the rank that lists it", function(t)
  local veteran, elite = spawn(t, "gi", { rank = 1, hp = 100 }), spawn(t, "gi", { rank = 2, hp = 100 })
  local sniper, elite_sniper = spawn(t, "sniper", { rank = 1 }), spawn(t, "sniper", { rank = 2 })
  t:run(150)
  t:equal({ veteran.hp, elite.hp }, { 100, 110 })
  t:equal({ sniper:has_status("hidden"), elite_sniper:has_status("hidden") }, { false, true })
end)
