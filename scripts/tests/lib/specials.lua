-- How each special shows in a battle. A check gets `case`: the game's figures, the row, a rank, the
-- firepower at that rank, and `pick(without, with)`, which gives the value due at that rank.
local field = require("std.tests.lib.field")

local specials = {}

local function spawn(t, case, options)
  options = options or {}
  options.rank = case.rank
  options.house = case.row.house
  return field.spawn(t, case.row.id, options)
end

function specials.ap_ammo(t, case)
  for type, percent in pairs({ apc = 300, proc = 113, mcv = 100 }) do
    local hit = field.duel(t, case.row.id, case.rank, type)
    t:equal(hit.amount, case.game.pct(case.firepower, case.pick(100, percent)), type)
  end
end

function specials.he_missiles(t, case)
  local boosted = case.game.pct(case.firepower, case.pick(100, case.game.he_missiles))
  t:equal(field.duel(t, case.row.id, case.rank, "e6").amount, boosted)
  local unit = spawn(t, case)
  local bystander = field.beside(t, unit, 512, "e6")
  t:equal(field.shoot(t, unit, field.beside(t, unit, 512, "mcv")).amount, case.firepower)
  t:equal(field.events(t, "damage_dealt", { victim = bystander })[1].amount, case.firepower, "not aimed at")
end

function specials.careful(t, case)
  local unit = spawn(t, case)
  local friend = field.beside(t, unit, 512, "mcv", { house = unit.house })
  t:equal(field.shoot(t, unit, field.beside(t, unit, 512, "mcv")).amount, case.firepower)
  local hit = field.events(t, "damage_dealt", { victim = friend })[1]
  t:equal(hit.amount, case.game.pct(case.firepower, case.pick(100, 10)))
end

function specials.small_blast(t, case)
  t:equal(field.death_blast(t, case.row.id, case.rank), case.game.pct(case.row.blast, 100 - 30 * case.rank))
end

function specials.stealth(t, case)
  local unit = spawn(t, case)
  t:run(40)
  t:equal(unit:has_status("hidden"), case.pick(false, true))
end

function specials.better_cloak(t, case)
  local unit = field.hidden(t, spawn(t, case))
  world.damage(unit, { amount = 40 })
  t:equal(t:events("damage_dealt")[#t:events("damage_dealt")].amount, case.pick(40, 20))
end

function specials.on_board_medic(t, case)
  local passenger = field.spawn(t, "e1", { house = case.row.house, hp = 10, inside = spawn(t, case) })
  t:run(3 * case.game.medic_period)
  t:equal(passenger.hp, case.pick(10, 13))
end

function specials.crusher(t, case)
  t:equal(field.drive_over(t, spawn(t, case), "e6").alive, case.pick(true, false))
end

function specials.fast_reload(t, case)
  local unit = spawn(t, case)
  field.shots(t, unit, field.dummy(t, unit), 1)
  unit:stop()
  t:equal(field.refill(t, unit), case.game.per(case.pick(450, 300), 100 + 5 * case.rank))
end

function specials.fast_rearm(t, case)
  local aircraft = field.docked(t, case.row.id, { rank = case.rank, ammo = case.row.ammo - 2 })
  t:equal(field.refill(t, aircraft), case.game.rearm * case.pick(2, 1))
end

function specials.free_repair(t, case)
  local docked = field.docked(t, case.row.id, { rank = case.rank, ammo = 0, hp = 10 })
  local flying = spawn(t, case, { hp = 10 })
  t:run(28)
  t:equal(field.healed(t, docked, "std.free_repair"), case.pick(0, case.game.repair))
  t:equal(field.healed(t, flying, "std.free_repair"), 0)
end

function specials.compact(t, case)
  t:equal(field.shots_per_load(t, case.row.id, case.rank), case.row.ammo * case.pick(1, 2))
end

function specials.self_aid(t, case)
  local medic = spawn(t, case, { hp = 10 })
  t:run(20)
  t:equal(field.healed(t, medic, "std.self_aid"), case.pick(0, case.firepower))
  t:equal(medic.xp, spawn(t, case).xp, "it earns nothing")
end

function specials.pack_leader(t, case)
  local leader = spawn(t, case)
  local follower = field.beside(t, leader, -512, "dog", { house = leader.house })
  local prey = field.beside(t, leader, 2048, "e6")
  leader:attack(prey)
  t:run(2)
  t:equal(follower.target == prey, case.pick(false, true))
end

function specials.chain(t, case)
  local unit = spawn(t, case)
  local first, second = field.beside(t, unit, 512, "mcv"), field.beside(t, unit, 1024, "mcv")
  field.shots(t, unit, first, 1)
  unit:stop()
  t:equal(second.max_hp - second.hp, case.pick(0, case.firepower))
end

function specials.xp_gift(t, case)
  local mechanic = spawn(t, case)
  local tank = field.beside(t, mechanic, 256, "2tnk", { house = mechanic.house, hp = 360 })
  mechanic:fire(tank)
  t:equal(tank.xp, case.pick(0, 20))
end

function specials.own_curtain(t, case)
  local unit = spawn(t, case)
  world.damage(unit, { amount = 100 })
  t:equal(unit.max_hp - unit.hp, case.pick(80, 0))
end

function specials.mine_regrowth(t, case)
  local layer = spawn(t, case)
  layer:lay_mine()
  t:run(300)
  t:equal(layer.ammo, case.pick(4, 5))
end

function specials.chrono_safe(t, case)
  t:equal(field.chronoshift_survivors(t, case.row.id, case.rank), case.pick(0, 5))
end

function specials.fast_dive(t, case)
  t:equal(field.dive_delay(t, case.row.id, case.rank), case.pick(18, 9))
end

function specials.sonar(t, case)
  local unit = spawn(t, case)
  local submarine = field.beside(t, unit, 2048, "ss")
  t:run(452)
  t:equal(submarine:has_status("hidden"), case.pick(true, false))
end

return specials
