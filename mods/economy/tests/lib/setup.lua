local setup = {}

-- Gives a house one unit of each type listed, well apart, and returns them.
function setup.owns(t, house, types)
  local units = {}
  for i, type in ipairs(types) do
    units[i] = t:spawn(type, { house = house, at = { 10 + 4 * #t:house(house):units(), 10 } })
  end
  return units
end

function setup.price(t, house, type)
  return (t:price(house, type))
end

-- Sells a unit, waits for the sale to end, and returns what it paid.
function setup.sell(t, unit)
  local before = unit.house.credits
  unit:sell()
  t:run(world.data.economy.sell_ticks)
  t:ok(not unit.alive, "it was sold")
  return unit.house.credits - before
end

return setup
