-- How shots fly, what they take along, and whom they are aimed at.
local field = require("tests.lib.field")
local blue, red, each = field.blue, field.red, field.each

local ROUNDS = "proving-ground.heavy_rounds"

-- The mortar's own speed is 15 leptons a tick. Over 22 cells it is 15 + 176, and over 1 cell 25, not 23.
for cells, ticks in pairs({ [22] = 30, [1] = 11 }) do
  test("an arcing shot is faster the further it goes: " .. cells, function(t)
    blue(t, "dummy"):fire(red(t, "dummy", 10 + cells), { weapon = "mortar" })
    t:run(40)
    t:equal(each(t, "damage_dealt", "tick"), { ticks })
  end)
end

local MEANWHILE = {
  dies = function(unit)
    unit:destroy()
  end,
  ["loses the bonus"] = function(unit)
    unit:remove_bonus(ROUNDS)
  end,
  ["gets other params"] = function(unit)
    unit:remove_bonus(ROUNDS)
    unit:add_bonus(ROUNDS, { times = 9 })
  end,
  ["stays as it is"] = function() end,
}
for name, change in pairs(MEANWHILE) do
  test("a shot keeps the bonus that it left with if its shooter " .. name, function(t)
    local shooter, target = blue(t, "dummy"), red(t, "dummy", 40)
    shooter:add_bonus(ROUNDS, { times = 2 })
    shooter:fire(target, { weapon = "missile" })
    t:run(1)
    change(shooter)
    t:run(60)
    t:equal(target.hp, 800)
  end)
end

test("what its bonuses do after a hit outlives the shooter too", function(t)
  local shooter, target = blue(t, "dummy"), red(t, "dummy", 40)
  shooter:add_bonus("proving-ground.burning_rounds")
  shooter:fire(target, { weapon = "missile" })
  shooter:destroy()
  t:run(70)
  t:equal(target.hp, 893)
end)

test("a shot gains nothing from a bonus that came after it left", function(t)
  local shooter, target = blue(t, "dummy"), red(t, "dummy", 15)
  shooter:fire(target, { weapon = "missile" })
  shooter:add_bonus(ROUNDS)
  t:run(10)
  t:equal(target.hp, 900)
end)

test("some targets are shot only on an order", function(t)
  local sniper, plated = blue(t, "sniper", 10, 10, { stance = "guard" }), red(t, "plated", 12)
  t:run(40)
  t:equal(plated.hp, 1000)
  sniper:attack(plated)
  t:run(1)
  t:equal(plated.hp, 999)
end)

test("others are shot back at", function(t)
  local sniper = blue(t, "sniper", 10, 10, { stance = "guard" })
  local raider = red(t, "raider", 12, 10, { hold_fire = true })
  t:run(40)
  t:equal(raider.hp, 500)
  raider:attack(sniper)
  t:run(20)
  t:ok(raider.hp < 500)
end)
