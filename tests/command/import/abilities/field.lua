-- Blue's units act by themselves. Red's stand still, and hold their fire.
local field = {}

function field.blue(t, type, x, options)
  options = options or {}
  options.house, options.at, options.stance = "blue", { x, 20 }, options.stance or "guard"
  return t:spawn(type, options)
end

function field.red(t, type, x, hp)
  return t:spawn(type, { house = "red", at = { x, 20 }, hp = hp, hold_fire = true })
end

return field
