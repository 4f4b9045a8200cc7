local field = require("std.tests.lib.field")

local function shimmers(t, unit)
  return #field.events(t, "status_removed", { unit = unit, status = "hidden" })
end

test("a cloak takes 38 ticks, and then its owner is not shot at", function(t)
  local tank = field.spawn(t, "stnk")
  t:run(37)
  t:equal(tank:has_status("hidden"), false)
  t:run(1)
  t:ok(tank:has_status("hidden"))
  field.beside(t, tank, 1024, "gun", { stance = "guard" })
  t:run(100)
  t:equal(#t:events("weapon_fired"), 0)
end)

test("a Stealth Tank must be in full view to fire", function(t)
  local tank = field.hidden(t, field.spawn(t, "stnk"))
  local ordered = world.tick
  local shot = field.shots(t, tank, field.dummy(t, tank), 1)[1]
  t:equal({ shot.tick - ordered, field.cloak_level(tank) }, { 1 + 38, 0 })
end)

test("a wound makes it shimmer", function(t)
  local tank = field.hidden(t, field.spawn(t, "stnk"))
  world.damage(tank, { amount = 1 })
  t:equal({ tank:has_status("hidden"), field.cloak_level(tank) }, { false, 19 })
  t:run(19)
  t:ok(tank:has_status("hidden"))
end)

test("low health hinders the cloak until rank 3", function(t)
  local hidden = field.by_rank(function(rank)
    local tanks, count = {}, 0
    for index = 1, 10 do
      tanks[index] = field.spawn(t, "stnk", { rank = rank, hp = 20 })
    end
    t:run(38)
    for _, tank in ipairs(tanks) do
      if tank:has_status("hidden") then count = count + 1 end
    end
    return count
  end, { 2, 3 })
  t:equal(hidden, { 0, 10 })
end)

test("every detector notices it, but only one in ten at rank 3", function(t)
  local noticed = field.by_rank(function(rank)
    local tanks, count = {}, 0
    for index = 1, 50 do
      tanks[index] = field.spawn(t, "stnk", { rank = rank })
      t:spawn("gtwr", { house = "red", at = { tanks[index].x + 3, tanks[index].y + 1 } })
    end
    t:run(38)
    for _, tank in ipairs(tanks) do
      tank:move_to(tank.x + 6, tank.y)
    end
    t:run(60)
    for _, tank in ipairs(tanks) do
      if shimmers(t, tank) > 0 then count = count + 1 end
    end
    return count
  end, { 2, 3 })
  t:equal(noticed[1], 50)
  t:near(noticed[2], 5, 4)
end)

test("crushing uncloaks it, but at rank 3 only makes it shimmer half the time", function(t)
  t:set("std.stealth.notice_chance", 0)
  local outcomes = field.by_rank(function(rank)
    local tanks, outcome = {}, { uncloaked = 0, shimmered = 0 }
    for index = 1, 30 do
      tanks[index] = field.spawn(t, "stnk", { rank = rank })
      field.beside(t, tanks[index], 256, "e1", { hold_fire = true })
    end
    t:run(38)
    for _, tank in ipairs(tanks) do
      tank:move_to(tank.x + 2, tank.y)
    end
    t:run(35)
    for _, tank in ipairs(tanks) do
      if not tank:has_status("hidden") then
        outcome.uncloaked = outcome.uncloaked + 1
      elseif shimmers(t, tank) > 0 then
        outcome.shimmered = outcome.shimmered + 1
      end
    end
    return outcome
  end, { 2, 3 })
  t:equal(outcomes[1], { uncloaked = 30, shimmered = 0 })
  t:equal(outcomes[2].uncloaked, 0)
  t:near(outcomes[2].shimmered, 15, 8)
end)

test("below rank 3 a Stealth Tank sits out its whole wait before it recloaks", function(t)
  local tank = field.spawn(t, "stnk", { rank = 2 })
  local last_shot = field.shots(t, tank, field.dummy(t, tank), 2)[2]
  tank:stop()
  t:equal(field.starts_cloaking(t, tank) - last_shot.tick, 54 + 3)
end)

test("a Commando is seen while he moves, and hides again when he stops", function(t)
  local commando = field.hidden(t, field.spawn(t, "rmbo", { rank = 3 }))
  commando:move_to(commando.x + 6, commando.y)
  t:run(100)
  t:equal({ commando.moving, field.cloak_level(commando) }, { true, 0 })
  t:run(70)
  t:ok(commando:has_status("hidden"))
end)

test("a Nod APC stays hidden on the move", function(t)
  local apc = field.hidden(t, field.spawn(t, "apc", { house = "nod", rank = 3 }))
  apc:move_to(apc.x + 10, apc.y)
  t:run(40)
  t:equal({ apc.moving, shimmers(t, apc) }, { true, 0 })
end)
