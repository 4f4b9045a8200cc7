-- Two houses, on a row of the empty field.
local field = {}

local function placer(house)
  return function(t, type, x, options)
    options = options or {}
    options.house, options.at = house, { x, options.y or 20 }
    options.y = nil
    return t:spawn(type, options)
  end
end

field.blue, field.red = placer("blue"), placer("red")

function field.hit(victim, amount, attacker)
  world.damage(victim, { amount = amount, attacker = attacker })
end

return field
