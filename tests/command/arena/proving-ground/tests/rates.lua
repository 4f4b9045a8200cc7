-- Stats that stop, or change while a unit waits.
local field = require("tests.lib.field")
local blue, red, each = field.blue, field.red, field.each

local function for_a_while(t, unit, stat, scale, ticks)
  field.modify(unit, stat, { scale = scale })
  t:run(ticks)
  unit:remove_bonus("proving-ground.modified")
end

test("at a fire_rate of 0 or less it does not fire, and afterwards goes on as usual", function(t)
  for _, scale in ipairs({ 0, -5 }) do
    local tank, start = blue(t, "tank"), world.tick
    tank:attack(red(t, "dummy", 12))
    for_a_while(t, tank, "fire_rate", scale, 10)
    t:run(21)
    local ticks = each(t, "weapon_fired", "tick")
    t:equal({ ticks[#ticks - 1] - start, ticks[#ticks] - start }, { 11, 31 })
    tank:destroy()
  end
  t:equal(#t:events("weapon_fired"), 4)
end)

-- The gun waits 20 ticks. Four of them pass at the usual rate, then 6 at another.
for scale, second_shot in pairs({ [0] = 27, [0.5] = 24, [2] = 15 }) do
  test("a wait goes at the rate of the moment: " .. scale, function(t)
    local tank = blue(t, "tank")
    tank:attack(red(t, "dummy", 12))
    t:run(5)
    for_a_while(t, tank, "fire_rate", scale, 6)
    t:run(second_shot + 20 - 11)
    t:equal(each(t, "weapon_fired", "tick"), { 1, second_shot, second_shot + 20 })
  end)
end

-- A round takes 50 ticks. Ten of them pass at the usual rate, then 10 at another.
for scale, left in pairs({ [0] = 40, [0.5] = 35, [2] = 20 }) do
  test("a round comes in at the rate of the moment: " .. scale, function(t)
    local launcher = blue(t, "launcher", 10, 10, { ammo = 0 })
    t:run(10)
    for_a_while(t, launcher, "reload_rate", scale, 10)
    t:run(left - 1)
    t:equal(launcher.ammo, 0)
    t:run(1)
    t:equal(launcher.ammo, 1)
  end)
end

test("a wait that a script sets in ticks ignores the rate", function(t)
  local tank = blue(t, "tank")
  tank:set_wait(30)
  for_a_while(t, tank, "fire_rate", 2, 10)
  t:equal(tank.ready_in, 20)
  tank:set_wait()
  for_a_while(t, tank, "fire_rate", 2, 5)
  t:equal(tank.ready_in, 10)
end)

test("at a speed of 0 it stands, and afterwards drives on", function(t)
  local dummy = blue(t, "dummy")
  dummy:move_to(20, 10)
  for_a_while(t, dummy, "speed", 0, 30)
  t:equal(dummy.x, 10)
  t:run(20)
  t:equal(dummy.x, 15)
end)
