-- The `string` library. Luau cannot interrupt its own loops, so each function pays by size.

local inner, globals = ...
local type, select, tonumber, unpack = type, select, tonumber, table.unpack
local find, format, gmatch, gsub, rep = string.find, string.format, string.gmatch, string.gsub, string.rep
local phase, charge, describe, string_bytes = inner.phase, inner.charge, inner.describe, inner.string_bytes

local BYTES_PER_FUEL = 32
-- The matcher is interrupted only between attempts, and an attempt may read the whole pattern.
local PATTERN_BYTES = 256
local LARGEST_INT = 2147483647

---@param value any
---@return integer
local function length(value)
  return type(value) == "string" and #value or 0
end

---Luau casts a position to a C `int`, and what does not fit comes out differently on each processor.
---@param position any
---@return any
local function fitted(position)
  local number = position and tonumber(position)
  if not number then return position end
  return number == number and math.max(-LARGEST_INT, math.min(number, LARGEST_INT)) or 0
end
inner.fitted = fitted

---@param bytes number
local function check_size(bytes)
  if bytes > string_bytes then
    inner.over_budget(format("a string may hold at most %d bytes", string_bytes))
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
    inner.saw_string(value)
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

for _, name in ipairs({ "lower", "reverse", "upper" }) do
  local native = string[name]
  strings[name] = function(...)
    return sized(native(...))
  end
end

function strings.sub(text, first, last)
  return sized(string.sub(text, fitted(first), fitted(last)))
end

function strings.byte(text, first, last)
  first, last = fitted(first), fitted(last)
  if last ~= nil then inner.pay_for_values(#string.sub(text, first or 1, last)) end
  return string.byte(text, first, last)
end

function strings.rep(text, count)
  count = fitted(count)
  check_size(length(text) * math.floor(tonumber(count) or 0))
  return sized(rep(text, count))
end

function strings.split(text, separator)
  pay_for_search(text, separator, true)
  charge(length(text) / 4)
  return string.split(text, separator)
end

function strings.find(text, pattern, start, plain)
  pay_for_search(text, pattern, plain)
  return find(text, pattern, fitted(start), plain)
end

function strings.match(text, pattern, start)
  pay_for_search(text, pattern)
  return string.match(text, pattern, fitted(start))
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
  local result, count = gsub(text, pattern, replacement, fitted(most))
  return sized(result), count
end

---Whether it is NaN, or a number too large for a C integer.
---@param value any
---@return boolean
local function is_outsized(value)
  return type(value) == "number" and (value ~= value or math.abs(value) > 9e18)
end

---Formats values that Luau would show differently from run to run, or from processor to processor.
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
      elseif is_outsized(value) and find("cdiouxX", conversion, 1, true) then
        error(format("`%%%s` cannot show %s", conversion, describe(value)), 0)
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
    if type(value) ~= "string" and (type(value) ~= "number" or is_outsized(value)) then
      return sized(format_described(template, ...))
    end
  end
  return sized(format(template, ...))
end

function globals.tonumber(...)
  sized((...))
  return tonumber(...)
end

globals.string = strings

-- selene: allow(incorrect_standard_library_use)
local of_strings = getmetatable("")
of_strings.__index = strings
inner.freeze(of_strings)
