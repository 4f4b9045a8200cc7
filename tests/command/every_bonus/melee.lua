-- A test fails if any handler does, so this only has to stir things up and watch for nonsense.

--- A seeded roll from 1 to `sides`.
local function dice(seed)
  return function(sides)
    seed = seed * 16807 % 2147483647
    return seed % sides + 1
  end
end

local function armed(unit)
  return unit.alive and unit.primary
end

-- Each is given a living unit and another that may be dead, a friend, or the same one.
local upsets = {
  function(_, unit, _, roll)
    world.damage(unit, { amount = roll(200) - 1 })
  end,
  function(_, unit, other, roll)
    world.damage(unit, { amount = roll(200), warhead = "he", attacker = other })
  end,
  function(_, unit, _, roll)
    world.blast(unit.x, unit.y, { amount = roll(100), warhead = "fire" })
  end,
  function(_, unit, other)
    if armed(other) then other:fire(unit) end
    other:destroy()
  end,
  function(_, unit, other)
    if armed(unit) then unit:fire(other) end
  end,
  function(_, unit, other)
    unit:attack(other)
  end,
  function(_, unit, other, roll)
    unit:heal(roll(50))
    other:heal(roll(50))
  end,
  function(_, unit, _, roll)
    unit:add_xp(roll(3000) - 1)
  end,
  function(_, unit, _, roll)
    unit:chronoshift(roll(16), roll(16))
  end,
  function(_, unit, other)
    unit:enter(other)
    unit:lay_mine()
  end,
}

local function check(t, units, dead)
  for _, unit in ipairs(units) do
    if unit.alive then
      t:ok(not dead[unit.id], "the dead stay dead")
      t:ok(unit.hp >= 1 and unit.hp <= unit.max_hp, "hp is within bounds")
      t:ok(unit.xp >= 0 and unit.x == unit.x and unit.y == unit.y, "xp and position are numbers")
      for _, stat in ipairs({ "firepower", "fire_rate", "vulnerability", "reload_rate", "speed" }) do
        t:ok(math.abs(unit:stat(stat)) < math.huge, stat .. " is a number")
      end
    else
      dead[unit.id] = true
      t:equal(unit.hp, 0)
    end
  end
end

for _, seed in ipairs({ 20210701, 19961122 }) do
  test("a melee from seed " .. seed, function(t)
    local roll, units, dead = dice(seed), {}, {}
    for index, type in ipairs(world.types()) do
      local house = index % 2 == 0 and "blue" or "red"
      units[index] = t:spawn(type.id, { house = house, at = { roll(16), roll(16) }, stance = "hunt" })
      if roll(2) == 1 then units[index]:add_xp(roll(6) * math.max(type.cost, 0)) end
    end
    for round = 1, 60 do
      for _ = 1, 3 do
        local unit = units[roll(#units)]
        if unit.alive then upsets[roll(#upsets)](t, unit, units[roll(#units)], roll) end
      end
      t:run(2)
      if round % 10 == 0 then check(t, units, dead) end
    end
    t:ok(#t:events("weapon_fired") > 10 and #t:events("unit_destroyed") > 5, "there was a fight")
  end)
end

test("a change of max_hp neither heals nor kills", function(t)
  local units = {}
  for index, type in ipairs(world.types()) do
    units[index] = t:spawn(type.id, { house = "blue", at = { 5 * index, 5 }, hp = 1 })
  end
  local function each(change)
    for _, unit in ipairs(units) do
      change(unit)
      t:equal({ unit.alive, unit.hp }, { true, 1 }, unit.type.id)
    end
  end
  each(function(unit)
    unit:add_bonus("melee.bulk")
  end)
  for _, percent in ipairs({ -100, 300 }) do
    t:set("melee.bulk.percent", percent)
    each(function(unit)
      t:equal(unit.max_hp > unit.type.max_hp, percent > 0)
    end)
  end
  each(function(unit)
    unit:remove_bonus("melee.bulk")
  end)
end)
