local fight = require("tests.lib.fight")
local spawn, enemy, kill = fight.spawn, fight.enemy, fight.kill

-- The games' own figure for experience, and the rank. A GI costs 200.
local function standing(gi, ratio)
  return { gi.xp / (200 * (ratio or 3)), gi.rank }
end

local function after_killing(t, type, rank)
  local gi = spawn(t, "gi")
  kill(gi, enemy(t, type, rank))
  return gi
end

test("E40: the sixth victim costing 100 makes a veteran", function(t)
  local gi = spawn(t, "gi")
  for _ = 1, 5 do
    kill(gi, enemy(t, "conscript"))
  end
  t:equal(standing(gi), { 5 / 6, 0 })
  kill(gi, enemy(t, "conscript"))
  t:equal(standing(gi), { 1, 1 })
end)

test("E41: a victim costing 900 gives one and a half", function(t)
  t:equal(standing(after_killing(t, "rhino")), { 1.5, 1 })
end)

test("E42: the total stops at the cap", function(t)
  t:equal(standing(after_killing(t, "worth_2000")), { 2, 2 })
  t:set("std.final_blow.cap", 1)
  local gi = after_killing(t, "worth_2000")
  t:equal(standing(gi), { 1, 1 })
  kill(gi, enemy(t, "rhino"))
  t:equal(standing(gi), { 1, 1 })
end)

test("E43: only the final blow earns", function(t)
  local x, y, victim = spawn(t, "gi"), spawn(t, "gi"), enemy(t, "worth_300")
  world.damage(victim, { amount = 99, attacker = x })
  world.damage(victim, { amount = 1, attacker = y })
  t:equal(standing(x), { 0, 0 })
  t:equal(standing(y), { 0.5, 0 })
end)

test("E44: an ally gives nothing, and the untrainable earn nothing", function(t)
  local gi, drone = spawn(t, "gi"), spawn(t, "drone")
  kill(gi, spawn(t, "rhino", { house = t:house("green", { allies = { "blue" } }) }))
  kill(drone, enemy(t, "rhino"))
  t:equal(standing(gi), { 0, 0 })
  t:equal(standing(drone), { 0, 0 })
end)

test("E45: a killer that costs 0 goes straight to the cap", function(t)
  for cap = 2, 1, -1 do
    t:set("std.final_blow.cap", cap)
    for _, type in ipairs({ "militia", "deserter" }) do
      local killer = spawn(t, type)
      kill(killer, enemy(t, "conscript"))
      t:equal({ killer.xp, killer.rank }, { cap, cap })
    end
  end
end)

test("E49: at Tiberian Sun's ratio a victim costing 900 gives 0.45", function(t)
  t:set("final-blow.tiberian_sun", true)
  local gi = after_killing(t, "rhino")
  t:equal(gi.next_rank_xp, 200 * 10)
  t:equal(standing(gi, 10), { 0.45, 0 })
end)

test("E50: Yuri's Revenge counts a veteran double and an elite triple", function(t)
  t:equal(standing(after_killing(t, "gi", 2)), { 1 / 3, 0 })
  t:set("std.final_blow.ranked_victims", true)
  t:equal(standing(after_killing(t, "gi", 1)), { 2 / 3, 0 })
  t:equal(standing(after_killing(t, "gi", 2)), { 1, 1 })
end)

test("a victim that costs 0 or less, or does not score, gives nothing", function(t)
  local killer = spawn(t, "militia")
  for _, type in ipairs({ "militia", "deserter", "drone" }) do
    kill(killer, enemy(t, type))
  end
  t:equal({ killer.xp, killer.rank }, { 0, 0 })
end)

test("a structure is worth at least its free unit", function(t)
  t:equal(after_killing(t, "depot").xp, 300)
end)

test("a structure earns only if it is trainable", function(t)
  local pillbox, depot = spawn(t, "pillbox"), spawn(t, "depot")
  kill(pillbox, enemy(t, "rhino"))
  kill(depot, enemy(t, "rhino"))
  t:equal({ pillbox.xp, depot.xp }, { 900, 0 })
end)

test("crushing counts", function(t)
  local tank = spawn(t, "rhino")
  tank:crush(enemy(t, "conscript"))
  t:run(45)
  t:equal(t:events("unit_destroyed")[1].cause, "crush")
  t:equal(tank.xp, 100)
end)

test("each passenger that dies with its transport counts", function(t)
  local gi, glider = spawn(t, "gi"), enemy(t, "glider")
  t:spawn("conscript", { house = "red", inside = glider })
  t:spawn("conscript", { house = "red", inside = glider })
  kill(gi, glider)
  t:equal(gi.xp, 300)
end)

test("a structure that is sold gives its attacker nothing", function(t)
  local gi, depot = spawn(t, "gi"), enemy(t, "depot")
  world.damage(depot, { amount = 99, attacker = gi })
  depot:sell()
  t:run(1)
  t:equal({ depot.alive, gi.xp }, { false, 0 })
end)
