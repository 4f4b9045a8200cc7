-- What the rewriter puts in place of `^`, and the list of all it calls.

local inner, globals = ...
local type, tonumber, sqrt = type, tonumber, math.sqrt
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

---Luau's short cuts for an exponent that is written out.
---@param base any
---@param exponent number
---@return any
local function literal_power(base, exponent)
  if type(base) == "number" then
    if exponent == 3 then return base * base * base end
    if exponent == 0.5 then return sqrt(base) end
  end
  return power(base, exponent)
end

---In the order of the rewriter's header.
function inner.helpers()
  return inner.phase, inner.keep, inner.guard, inner.each, power, literal_power, sized, inner.charge
end

---The same for a script that is never sealed.
function inner.open_helpers()
  return { loading = false }, nil, function() end, select(4, inner.helpers())
end
