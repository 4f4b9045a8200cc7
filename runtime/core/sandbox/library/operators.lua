-- What the rewriter puts in place of `^`, `%` and `..`, and the list of all it calls.

local inner, globals = ...
local type, tonumber, sqrt = type, tonumber, globals.math.sqrt
local pow, join = globals.math.pow, inner.join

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

---@param left any
---@param right any
---@return any
function inner.modulo_others(left, right)
  local x, y = tonumber(left), tonumber(right)
  if x and y then return inner.modulo(x, y) end
  -- A metamethod, or Luau's own error.
  return left % right
end

---@param value any
---@return boolean
local function is_text(value)
  return type(value) == "string" or type(value) == "number"
end

---Joins from the right as `..` does, where a metamethod or Luau's own error may come of it.
---@return any
function inner.join_others(...)
  local count = select("#", ...)
  local right = select(count, ...)
  for index = count - 1, 1, -1 do
    local left = select(index, ...)
    if is_text(left) and is_text(right) then
      right = join(left, right)
    else
      right = left .. right
    end
  end
  return right
end

---In the order of the rewriter's header.
function inner.helpers()
  -- stylua: ignore
  return inner.phase, inner.keep, inner.guard, inner.each, power, literal_power, join, inner.weigh,
    inner.store, inner.made, inner.closure, inner.passing, inner.literals, inner.modulo
end

---The same for a script that is never sealed.
function inner.open_helpers()
  return { loading = false }, nil, function() end, select(4, inner.helpers())
end
