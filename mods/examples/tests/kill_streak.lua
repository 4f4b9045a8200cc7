-- The victims have 1 HP, so the XP is too little for a rank.
local function kill(t, killer, house)
  world.damage(t:spawn("e1", { house = house or "nod", hp = 1 }), { amount = 1, attacker = killer })
end

test("each enemy killed adds firepower, up to five", function(t)
  local jeep = t:spawn("jeep", { house = "gdi" })
  kill(t, jeep, "gdi")
  kill(t, jeep)
  t:equal(jeep:stat("firepower"), 110)
  for _ = 1, 6 do
    kill(t, jeep)
  end
  t:equal(jeep:stat("firepower"), 150)
end)

test("the streak ends ten seconds after the last kill, reload or not", function(t)
  local jeep = t:spawn("jeep", { house = "gdi" })
  kill(t, jeep)
  t:run(seconds(9))
  kill(t, jeep)
  t:reload()
  t:run(seconds(10) - 1)
  t:equal(jeep:stat("firepower"), 120)
  t:run(1)
  t:equal(jeep:stat("firepower"), 100)
end)
