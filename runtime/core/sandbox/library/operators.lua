-- What the rewriter puts in place of `^` and `..`, and the list of all it calls.

local inner, globals = ...
local type, tonumber = type, tonumber
local pow, sized = globals.math.pow, inner.sized

---@param base any
---@param exponent any
---@return any
local function power(base, exponent)
  if exponent == 2 and type(base) == "number" then return base * base end
  local x, y = tonumber(base), tonumber(exponent)
  if x and y then return pow(x, y) end
  -- A metamethod, or Luau's own error.
  return base ^ exponent
end

local OPERAND = {
  __pow = function(base, operand)
    return power(base, operand[1])
  end,
  __concat = function(text, operand)
    return sized(text .. operand[1])
  end,
}

---Wraps the right side of `^=` or `..=`.
---@param value any
---@return table
local function operand(value)
  return setmetatable({ value }, OPERAND)
end

---In the order of the rewriter's header.
function inner.helpers()
  return inner.phase, inner.keep, inner.guard, inner.each, power, operand, sized, inner.charge
end
