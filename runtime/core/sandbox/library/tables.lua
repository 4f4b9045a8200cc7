-- The `table` library. Luau cannot interrupt its own loops, so each function pays by size.

local inner, globals = ...
local type, select, tonumber, next = type, select, tonumber, next
-- selene: allow(undefined_variable)
local rawlen = rawlen ---@diagnostic disable-line: undefined-global
local insert, remove = table.insert, table.remove
local charge = inner.charge

local SLOTS_PER_FUEL = 8
-- Passing values on costs no fuel, so there may not be many.
local VALUES = 8000

---@param list any
---@return integer
local function length(list)
  return type(list) == "table" and rawlen(list) or 0
end

---@param slots number
local function pay(slots)
  if slots > 2 * SLOTS_PER_FUEL then charge(slots / SLOTS_PER_FUEL) end
end

---@param bound any
---@param default number
---@return number
local function position(bound, default)
  local number = tonumber(bound) or default
  -- Luau casts to a C `int`, and what does not fit comes out differently on each processor.
  if number ~= number or math.abs(number) > 2147483647 then error("this position is out of range", 0) end
  return number
end

---Pays for values that are about to be returned all at once.
---@param count number
function inner.pay_for_values(count)
  if count > VALUES then error(string.format("at most %d values can be returned at once", VALUES), 0) end
  pay(count)
end

local tables = { pack = table.pack }

function tables.insert(list, ...)
  if select("#", ...) > 1 then pay(length(list) - position((...), 1)) end
  insert(list, ...)
end

function tables.remove(list, index)
  if index == nil then return remove(list) end
  pay(length(list) - position(index, 1))
  return remove(list, index)
end

function tables.concat(list, separator, first, last)
  pay(SLOTS_PER_FUEL * (position(last, length(list)) - position(first, 1)))
  return inner.sized(table.concat(list, separator, first, last))
end

function tables.sort(list, before)
  local count = length(list)
  local _, bits = math.frexp(count)
  pay(SLOTS_PER_FUEL * count * bits / 2)
  table.sort(list, before)
end

function tables.unpack(list, first, last)
  inner.pay_for_values(position(last, length(list)) - position(first, 1) + 1)
  return table.unpack(list, first, last)
end

function tables.move(source, first, last, to, target)
  pay(SLOTS_PER_FUEL * (position(last, 0) - position(first, 0)))
  return table.move(source, first, last, position(to, 1), target)
end

function tables.find(list, wanted, start)
  local index = position(start, 1)
  while rawget(list, index) ~= nil do
    if rawget(list, index) == wanted then return index end
    index = index + 1
  end
  return nil
end

---A shallow copy that can be changed, without the metatable.
function tables.clone(original)
  local copy = {}
  for key, value in next, inner.contents_of(original, "clone") do
    copy[key] = value
  end
  return copy
end

globals.table = tables
globals.unpack = tables.unpack
