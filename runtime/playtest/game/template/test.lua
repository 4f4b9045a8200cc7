-- Run with `brevet test .` in the pack's folder. Here units act only when told to.
test("a kill restores a quarter of the killer's health", function(t)
  local hero = t:spawn("UNIT_TYPE", { house = "blue", at = { 10, 10 }, hp = 1 })
  local enemy = t:spawn("UNIT_TYPE", { house = "red", at = { 30, 10 }, hp = 1 })
  local quarter = math.floor(hero.max_hp / 4)

  world.damage(enemy, { amount = 1000, attacker = hero })

  t:equal(hero.hp, 1 + quarter)
  t:equal(hero:bonus("second_wind").state.kills, 1)
end)
