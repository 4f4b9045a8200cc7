local field = require("tests.lib.field")
local blue, red, hit = field.blue, field.red, field.hit

test("parasite: off the map, 50 a second, and out when its host dies", function(t)
  local drone, tank = blue(t, "drone", 10), red(t, "tank", 12)
  drone:cast("parasite", tank)
  tank:unload()
  t:run(seconds(7))
  t:equal({ drone.on_map, drone.transport, tank.hp }, { false, tank, 50 })
  t:run(seconds(1))
  t:equal({ tank.alive, drone.on_map, drone.hp }, { false, true, 100 })
end)

test("gunner: the passenger picks the weapon, also one that starts inside", function(t)
  local car = blue(t, "scout_car", 10)
  blue(t, "rocketeer", 10, { inside = car })
  t:equal(car.primary, "rocket")
  car:unload()
  t:equal(car.primary, "stinger")
  blue(t, "rifleman", 10.5):enter(car)
  t:equal(car.primary, "machine_gun")
end)

test("open-topped: five passengers fire out, 2 cells further", function(t)
  local fortress, target = blue(t, "fortress", 10), red(t, "refinery", 16)
  for _ = 1, 5 do
    blue(t, "rifleman", 10, { inside = fortress, stance = "guard" })
  end
  t:run(14)
  t:equal(target.hp, 600 - 5 * 10)
  local rider = fortress:passengers()[1]
  fortress:unload()
  t:equal(rider:stat("range"), 4)
end)

test("tunnels: ten seats between them, and out by any", function(t)
  local west, east, men = blue(t, "tunnel", 10), blue(t, "tunnel", 50), {}
  for number = 1, 11 do
    local tunnel = number <= 6 and west or east
    men[number] = blue(t, "rifleman", tunnel.x + 1)
    men[number]:enter(tunnel)
  end
  t:equal({ #west:passengers(), #east:passengers(), men[11].on_map }, { 6, 4, true })
  east:cast("tunnel")
  t:equal(#east:nearby(4), 11)
end)

test("carrier: eight interceptors of its own go out, dock, and die with it", function(t)
  local one, other = blue(t, "carrier", 10), blue(t, "carrier", 11)
  local target, craft = red(t, "refinery", 19), one:children()
  t:equal({ #craft, one:passengers() }, { 8, craft })
  t:run(seconds(3))
  t:equal({ #one:passengers(), #other:passengers() }, { 0, 0 })
  t:run(seconds(20))
  t:equal({ target.alive, one:passengers(), other:passengers() }, { false, craft, other:children() })
  one:destroy()
  t:equal(#t:house("blue"):units({ type = "interceptor" }), 8)
  t:equal(#other:children(), 8)
end)

test("squad: six men share XP and orders, and one is replaced for 30 credits", function(t)
  local house = t:house("blue", { credits = 70 })
  local sergeant = blue(t, "sergeant", 10)
  local men = sergeant:children()
  men[2]:add_xp(60)
  men[3]:move_to(30, 20)
  for _, man in ipairs(house:units()) do
    t:equal({ man.xp, man.order }, { 10, "move" })
  end
  sergeant:cast("reinforce")
  t:equal({ #house:units(), house.credits }, { 6, 70 })
  sergeant:remove()
  men[1]:destroy()
  men[2]:cast("reinforce")
  t:equal({ #house:units(), #men[2]:children(), house.credits }, { 5, 4, 40 })
end)

test("squad: small awards are shared too, and a man in enemy hands is left out", function(t)
  local sergeant = blue(t, "sergeant", 10)
  local men = sergeant:children()
  for _ = 1, 6 do
    sergeant:add_xp(5)
  end
  t:equal({ sergeant.xp, men[1].xp, men[5].xp }, { 5, 5, 5 })
  sergeant:set_house(t:house("red"))
  sergeant:add_xp(12)
  sergeant:move_to(30, 20)
  t:equal({ sergeant.xp, men[1].xp, men[1].order }, { 17, 5, nil })
end)

test("carrier: its interceptors go with it, however it goes", function(t)
  local carrier = blue(t, "carrier", 10)
  local craft = carrier:children()[1]
  craft:put_at()
  carrier:replace_with("sheep", { keep_xp = true })
  carrier:remove()
  t:equal(craft.alive, false)
end)

test("salvage: a crate for each kill gives 25%, twice at most, to one taker", function(t)
  local first, second = blue(t, "scavenger", 10), blue(t, "scavenger", 10)
  hit(red(t, "rifleman", 14), 100, first)
  first:move_to(14, 20)
  second:move_to(14, 20)
  t:run(seconds(3))
  t:equal({ first:stat("firepower"), second:stat("firepower") }, { 125, 100 })
  hit(red(t, "rifleman", 18), 100, first)
  hit(red(t, "rifleman", 22), 100, first)
  first:move_to(22, 20)
  t:run(seconds(6))
  t:equal({ first:stat("firepower"), #first:nearby(1, { type = "crate" }) }, { 150, 1 })
end)

test("horde: five alike within 5 fire 25% faster", function(t)
  local first = blue(t, "conscript", 10)
  for x = 11, 13 do
    blue(t, "conscript", x)
  end
  local fifth = blue(t, "conscript", 15)
  t:run(seconds(1))
  t:equal(first:stat("fire_rate"), 125)
  fifth:put_at(15.5, 20)
  t:run(seconds(1) + 1)
  t:equal(first:stat("fire_rate"), 100)
end)

test("propaganda: 2% a second and 25% within 6, and no more from two towers", function(t)
  blue(t, "speaker_tower", 10)
  blue(t, "speaker_tower", 10, { y = 21 })
  local near, far = blue(t, "tank", 15, { hp = 100 }), blue(t, "tank", 16.5, { hp = 100 })
  t:run(seconds(4))
  t:equal({ near.hp, near:stat("fire_rate"), far.hp, far:stat("fire_rate") }, { 124, 125, 100, 100 })
end)
