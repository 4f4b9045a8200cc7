-- Turns a row of a game's veterancy table into tests: its figures at rank 0, the common bonuses but
-- no special at rank 2, and everything at rank 3. `elite` holds the figures that change at rank 3.
local field = require("std.tests.lib.field")
local specials = require("std.tests.lib.specials")

local function check_figures(t, row, unit)
  t:equal({ unit.type.cost, unit.max_hp, unit.type.armor }, { row.cost, row.hp, row.armor })
  t:equal(unit.next_rank_xp, row.cost > 0 and row.cost or 100)
  t:equal(unit:stat("crusher") == 1, row.crusher or false, "crusher")
  t:equal(unit:bonus("std.stealth") ~= nil, row.cloaks or false, "cloak")
  t:equal(unit.max_ammo, row.ammo)
  t:equal(world.data.units[row.id].passengers, row.seats)
  if row.detector then t:ok(unit.type.tags.detector) end
end

local function check_body(t, case, unit)
  local row, elite, rank = case.row, case.elite, case.rank
  t:near(
    field.speed(unit),
    row.speed * (elite.speed or row.plane and 100 or 100 + 10 * rank) / 100,
    0.001,
    "speed"
  )
  t:equal(unit:stat("vulnerability"), elite.takes or (100 - 10 * rank), "damage taken")
  t:equal(unit:bonus("std.scatter") ~= nil, rank > 0 and unit.type.kind == "infantry", "scatter")
end

local function check_healing(t, case)
  local row, elite, rank = case.row, case.elite, case.rank
  local period = math.floor(math.floor(case.game.heal_ticks / row.hp) / (elite.heal_rate or 1))
  local to_full = (row.healer and rank >= 2) or elite.heals_fully or (row.speed == 0 and rank == 3)
  local low = field.spawn(t, row.id, { rank = rank, hp = 1 })
  local high = field.spawn(t, row.id, { rank = rank, hp = row.hp - 1 })
  low:add_status("disarmed")
  high:add_status("disarmed")
  t:run(2 * period)
  t:equal(low.hp, (row.healer or rank >= 2) and 3 or 1, "healing from low")
  t:equal(high.hp, to_full and row.hp or row.hp - 1, "healing to full")
end

local function check_weapon(t, case, unit)
  local game, row, elite = case.game, case.row, case.elite
  local damage, warhead, rof, range = unpack(row.weapon)
  local gaps = game.gaps[elite.burst or row.burst or 1]
  local target = damage < 0 and field.beside(t, unit, 384, row.target, { house = unit.house, hp = 1 })
    or field.dummy(t, unit, row.target)
  local shots = field.shots(t, unit, target, #gaps + 1)
  local last = shots[#gaps + 1]
  unit:stop()

  local halve = game.halves_aircraft and unit.type.kind == "aircraft" and 2 or 1
  for index, gap in ipairs(gaps) do
    t:equal(shots[index + 1].tick - shots[index].tick, row.gap or math.floor(gap / halve), "gap")
  end
  t:ok(last.last, "the burst ends")
  t:equal(last.delay, math.floor((game.per(rof, 100 + 5 * case.rank) + game.extra_wait) / halve), "wait")
  t:equal(world.data.weapons[last.weapon].warhead, warhead)

  local shooter = field.spawn(t, row.id, { rank = case.rank })
  t:near(shooter:stat("range", last.weapon) * 256, range + (elite.range or 0), 0.5, "range")
  if damage < 0 then
    t:equal(field.events(t, "unit_healed", { healer = unit })[1].amount, case.firepower, "healing")
  elseif row.id ~= "dog" then
    local victim = field.beside(t, shooter, 384, row.target or "mcv")
    local hit = field.shoot(t, shooter, victim, last.weapon)
    t:equal(hit.amount, case.firepower, "firepower")
  end
end

local function check_rank(t, game, row, rank)
  local case = { game = game, row = row, rank = rank, elite = rank == 3 and row.elite or {} }
  case.firepower = row.weapon and game.pct(math.abs(row.weapon[1]), 100 + 5 * rank)
  function case.pick(without, with)
    if rank == 3 then return with end
    return without
  end

  local unit = field.spawn(t, row.id, { rank = rank, house = row.house })
  if rank == 0 then check_figures(t, row, unit) end
  check_body(t, case, unit)
  if row.weapon then check_weapon(t, case, unit) end
  check_healing(t, case)
  if rank == 0 then return end
  for _, name in ipairs(row.specials or {}) do
    specials[name](t, case)
  end
end

--- Takes a game's own figures, and gives the function that defines the tests of one row.
return function(game)
  function game.pct(x, percent)
    return math.floor(x * percent / 100 + game.round)
  end
  function game.per(x, percent)
    return math.floor(x * 100 / percent + game.round)
  end
  return function(name, row)
    test(name .. " below rank 3", function(t)
      check_rank(t, game, row, 0)
      check_rank(t, game, row, 2)
    end)
    test(name .. " at rank 3", function(t)
      check_rank(t, game, row, 3)
    end)
  end
end
