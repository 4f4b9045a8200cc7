test("a knight strikes a quarter harder, and mends as it does", function(t)
  local knight = t:spawn("knight", { house = "blue", at = { 0, 0 }, hp = 50 })
  local squire = t:spawn("squire", { house = "red", at = { 1, 0 } })

  t:run(seconds(1))

  t:equal(squire.hp, 100 - 25)
  t:equal(knight.hp, 50 + 2 - 10)
end)
