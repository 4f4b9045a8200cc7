-- The `string` library. Luau cannot interrupt its own loops, so each function pays by size.

local inner, globals = ...
local type, select, tonumber, unpack = type, select, tonumber, table.unpack
local find, format, gmatch, gsub, rep = string.find, string.format, string.gmatch, string.gsub, string.rep
local phase, pay, sized, describe = inner.phase, inner.pay, inner.sized, inner.describe
local string_bytes, fitted = inner.string_bytes, inner.fitted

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
    inner.over_budget(format("a string may hold at most %d bytes", string_bytes))
  end
end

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
    -- An attempt may also compare a capture with the text.
    inner.hold_pattern(pattern, find(pattern, "%%[1-9]") and length(text) or 0)
    if find(pattern, "%b", 1, true) then steps = steps + 4 * length(text) * length(text) end
  end
  pay(steps > 2 * BYTES_PER_FUEL and steps / BYTES_PER_FUEL or 0, 4 + length(pattern) / 2 + steps / 8)
end

local strings = { len = inner.length }

for _, name in ipairs({ "lower", "reverse", "upper" }) do
  local native = string[name]
  strings[name] = function(...)
    return sized(native(...))
  end
end

function strings.char(...)
  local codes = inner.made({ inner.numerals(...) }, select("#", ...), 0)
  for index, code in ipairs(codes) do
    -- What does not fit a C `int` might be cast to a byte.
    local number = tonumber(code)
    if number and not (number > -1 and number < 256) then codes[index] = -1 end
  end
  return sized(string.char(unpack(codes, 1, select("#", ...))))
end

function strings.sub(text, first, last)
  return sized(string.sub(text, fitted(first), fitted(last)))
end

function strings.byte(text, first, last)
  first, last = fitted(first), fitted(last)
  if last == nil then return string.byte(text, first) end
  inner.pay_for_values(#sized(string.sub(text, first or 1, last)))
  return inner.passing(string.byte(text, first, last))
end

function strings.rep(text, count)
  count = fitted(count)
  check_size(length(type(text) == "number" and describe(text) or text) * math.floor(tonumber(count) or 0))
  return sized(rep(text, count))
end

function strings.split(text, separator)
  pay_for_search(text, separator, true)
  local pieces = string.split(text, separator)
  pay(length(text) / 4)
  inner.made(pieces, #pieces, 0)
  for from = 1, #pieces, 64 do
    sized(unpack(pieces, from, math.min(from + 63, #pieces)))
  end
  return pieces
end

function strings.find(text, pattern, start, plain)
  pay_for_search(text, pattern, plain)
  return sized(find(text, pattern, fitted(start), plain))
end

function strings.match(text, pattern, start)
  pay_for_search(text, pattern)
  return sized(string.match(text, pattern, fitted(start)))
end

function strings.gmatch(text, pattern)
  pay_for_search(text, pattern)
  pay(0, 8, 192)
  local step, at_load = gmatch(text, pattern), phase.loading
  return function()
    if at_load and not phase.loading then inner.refuse_leftover("an iterator") end
    return sized(step())
  end
end

---A function for `gsub` that pays for its captures, and stops a result that grows too long.
---@param replacement function|table
---@return function
local function counted(replacement)
  local bytes = 0
  pay(0, 4, 96)
  return function(...)
    local piece
    if type(replacement) == "function" then
      piece = replacement(sized(...))
    else
      piece = replacement[sized((...))]
    end
    bytes = bytes + (type(piece) == "string" and #piece or 0)
    if bytes > string_bytes then check_size(bytes) end
    if type(piece) == "number" then pay(0, 8) end
    return piece
  end
end

function strings.gsub(text, pattern, replacement, most)
  pay_for_search(text, pattern)
  pay_for_search(text, replacement, true)
  if type(replacement) == "function" or inner.is_table(replacement) then
    replacement = counted(replacement)
  elseif type(replacement) == "string" and #replacement > 8 then
    -- Each capture is fetched again for each use, and a position is written out.
    local has_position = type(pattern) == "string" and find(pattern, "()", 1, true)
    pay(0, (length(text) + 1) * inner.escapes(replacement) * (has_position and 8 or 1))
  end
  local result, count = gsub(text, pattern, replacement, fitted(most))
  return sized(result), count
end

-- The flags that mean nothing for a conversion, which C libraries ignore or obey as they please.
local IDLE_FLAGS =
  { c = "[+ #0]", s = "[+ #0]", d = "#", i = "#", u = "[+ #]", o = "[+ ]", x = "[+ ]", X = "[+ ]" }
-- Luau refuses more.
local MOST_FLAGS = 5

---A value for one conversion of `format`, such that every platform shows it alike.
---@param conversion string
---@param value any
---@return any
local function portable(conversion, value)
  if conversion == "s" or conversion == "*" then
    local text = describe(value)
    pay(0, #text / 8)
    return text
  end
  local number = conversion ~= "q" and tonumber(value)
  if not number then return value end
  local most = conversion == "c" and 2e9 or find("diouxX", conversion, 1, true) and 9e18
  if most and not (math.abs(number) <= most) then
    error(format("`%%%s` cannot show %s", conversion, describe(number)), 0)
  end
  -- The sign of NaN depends on the processor.
  return number ~= number and math.abs(number) or number
end

function strings.format(template, ...)
  local bytes, count, values = length(template), select("#", ...), { ... }
  for index = 1, count do
    bytes = bytes + length(values[index])
  end
  pay(
    bytes > 2 * BYTES_PER_FUEL and bytes / BYTES_PER_FUEL or 0,
    24 + 30 * count + bytes / 8,
    192 + 16 * count
  )
  local index = 0
  if type(template) == "string" then
    template = gsub(template, "%%([-+ #0]*)([%d.]*)(.)", function(flags, size, conversion)
      if conversion == "%" or index == count then return nil end
      index = index + 1
      values[index] = portable(conversion, values[index])
      if flags == "" or #flags > MOST_FLAGS or not IDLE_FLAGS[conversion] then return nil end
      return "%" .. gsub(flags, IDLE_FLAGS[conversion], "") .. size .. conversion
    end)
  end
  return sized(format(template, unpack(values, 1, count)))
end

function globals.tonumber(...)
  local text, base = ...
  local bytes = length(text)
  pay(bytes > 2 * BYTES_PER_FUEL and bytes / BYTES_PER_FUEL or 0, 4 + bytes / 8)
  if base == nil then return tonumber(...) end
  return tonumber(text, fitted(base))
end

globals.string = strings

-- selene: allow(incorrect_standard_library_use)
local of_strings = getmetatable("")
of_strings.__index = strings
inner.freeze(of_strings)
