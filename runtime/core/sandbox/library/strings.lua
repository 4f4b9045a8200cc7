-- The `string` library. Luau cannot interrupt its own loops, so each function pays by size.

local inner, globals = ...
local type, select, tonumber, unpack = type, select, tonumber, table.unpack
local find, format, gmatch, gsub, rep = string.find, string.format, string.gmatch, string.gsub, string.rep
local phase, charge, describe, string_bytes = inner.phase, inner.charge, inner.describe, inner.string_bytes

local BYTES_PER_FUEL = 32
-- The matcher is interrupted only between attempts, and an attempt may read the whole pattern.
local PATTERN_BYTES = 256

---@param value any
---@return integer
local function length(value)
  return type(value) == "string" and #value or 0
end

---@param bytes number
local function check_size(bytes)
  if bytes > string_bytes then
    inner.over_budget(format("over budget: a string may hold at most %d bytes", string_bytes))
  end
end

---Checks a new string, and pays for it.
---@generic T
---@param value T
---@return T
local function sized(value)
  if type(value) == "string" and (#value > 2 * BYTES_PER_FUEL or #value > string_bytes) then
    check_size(#value)
    charge(#value / BYTES_PER_FUEL)
  end
  return value
end
inner.sized = sized

---Pays ahead for the part of a search that Luau does not interrupt.
---@param text any
---@param pattern any
---@param plain any
local function pay_for_search(text, pattern, plain)
  local steps = length(text) * length(pattern)
  if not plain and type(pattern) == "string" then
    if #pattern > PATTERN_BYTES then
      error(format("a pattern may hold at most %d bytes", PATTERN_BYTES), 0)
    end
    if find(pattern, "%b", 1, true) then steps = steps + 4 * length(text) * length(text) end
  end
  if steps > 2 * BYTES_PER_FUEL then charge(steps / BYTES_PER_FUEL) end
end

local strings = { char = string.char, len = string.len }

for _, name in ipairs({ "lower", "reverse", "sub", "upper" }) do
  local native = string[name]
  strings[name] = function(...)
    return sized(native(...))
  end
end

function strings.byte(text, first, last)
  if last ~= nil then inner.pay_for_values(#string.sub(text, first or 1, last)) end
  return string.byte(text, first, last)
end

function strings.rep(text, count)
  check_size(length(text) * (tonumber(count) or 0))
  return sized(rep(text, count))
end

function strings.split(text, separator)
  pay_for_search(text, separator, true)
  charge(length(text) / 4)
  return string.split(text, separator)
end

function strings.find(text, pattern, start, plain)
  pay_for_search(text, pattern, plain)
  return find(text, pattern, start, plain)
end

function strings.match(text, pattern, start)
  pay_for_search(text, pattern)
  return string.match(text, pattern, start)
end

function strings.gmatch(text, pattern)
  pay_for_search(text, pattern)
  local step = gmatch(text, pattern)
  if not phase.loading then return step end
  return function()
    if not phase.loading then inner.refuse_leftover("an iterator") end
    return step()
  end
end

function strings.gsub(text, pattern, replacement, most)
  pay_for_search(text, pattern)
  pay_for_search(text, replacement, true)
  local result, count = gsub(text, pattern, replacement, most)
  return sized(result), count
end

---Formats with objects described, since `%*` would print an address, and with NaN's sign dropped.
---@param template string
---@return string
local function format_described(template, ...)
  local values, index = { ... }, 0
  for conversion in gmatch(template, "%%[-+ #%d.]*(.)") do
    if conversion ~= "%" then
      index = index + 1
      local value = values[index]
      if conversion == "s" or conversion == "*" then
        values[index] = describe(value)
      elseif value ~= value then
        values[index] = math.abs(value)
      end
    end
  end
  return format(template, unpack(values, 1, select("#", ...)))
end

function strings.format(template, ...)
  sized(template)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    if type(value) ~= "string" and (type(value) ~= "number" or value ~= value) then
      return sized(format_described(template, ...))
    end
  end
  return sized(format(template, ...))
end

function globals.tonumber(value, base)
  return tonumber(sized(value), base)
end

globals.string = strings

-- selene: allow(incorrect_standard_library_use)
local of_strings = getmetatable("")
of_strings.__index = strings
of_strings.__metatable = "string"
inner.freeze(of_strings)
