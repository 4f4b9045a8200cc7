test("a truck is promoted by its thirteenth hit, and gets a shield", function(t)
  local truck = t:spawn("truck")
  for _ = 1, 12 do
    world.damage(truck, { amount = 1 })
  end
  t:equal({ truck.xp, truck.rank }, { 96, 0 })
  world.damage(truck, { amount = 1 })
  t:equal({ truck.rank, truck.shield }, { 1, 15 })
end)

test("a bike that wrecks a tanker earns its cost, which is past the last rank", function(t)
  local bike = t:spawn("bike", { house = "raiders" })
  world.damage(t:spawn("tanker"), { amount = 999, attacker = bike })
  t:equal(bike.rank, 3)
  t:equal(t:events("unit_destroyed")[1].killer, bike)
end)

test("at rank 2 a unit hits 30% harder and burns 30% less", function(t)
  local coil, prey = t:spawn("coil", { rank = 2 }), t:spawn("tanker", { house = "raiders", at = { 90, 10 } })
  coil:fire(prey)
  t:equal(prey.hp, 240 - 18)
  t:run(seconds(10))
  t:near(coil.fuel, 60 - 15 * 0.7, 1e-9)
end)
