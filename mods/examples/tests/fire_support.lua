local function shots_by(t, unit)
  local count = 0
  for _, shot in ipairs(t:events("weapon_fired")) do
    if shot.unit == unit then count = count + 1 end
  end
  return count
end

test("artillery near a spotter joins in, once in ten seconds", function(t)
  local spotter = t:spawn("e1", { house = "nod", at = { 20, 10 } })
  local near = t:spawn("arty", { house = "nod", at = { 12, 10 } })
  local far = t:spawn("arty", { house = "nod", at = { 11, 10 } })
  spotter:attack(t:spawn("htnk", { house = "gdi", at = { 22, 10 } }))
  t:run(seconds(10))
  t:equal(shots_by(t, near), 1)
  t:run(seconds(2))
  t:equal(shots_by(t, near), 2)
  t:equal(shots_by(t, far), 0)
end)
