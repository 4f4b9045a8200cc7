-- The `table` library. Luau cannot interrupt its own loops, so each function pays by size.

local inner, globals = ...
local type, select, tonumber, next = type, select, tonumber, next
-- selene: allow(undefined_variable)
local rawlen = rawlen ---@diagnostic disable-line: undefined-global
local clone, find, insert, remove = table.clone, table.find, table.insert, table.remove
local charge, fitted = inner.charge, inner.fitted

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

---@param from any
---@param to any
---@param list any gives `to` if there is none
---@return number
local function span(from, to, list)
  return (tonumber(to) or length(list)) - (tonumber(from) or 1) + 1
end

---Pays for values that are about to be returned all at once.
---@param count number
function inner.pay_for_values(count)
  if count > VALUES then error(string.format("at most %d values can be returned at once", VALUES), 0) end
  pay(count)
end

local tables = { pack = table.pack }

function tables.insert(list, ...)
  if select("#", ...) < 2 then return insert(list, ...) end
  local index = fitted((...))
  pay(span(index, nil, list))
  insert(list, index, select(2, ...))
end

function tables.remove(list, index)
  if index == nil then return remove(list) end
  index = fitted(index)
  pay(span(index, nil, list))
  return remove(list, index)
end

function tables.concat(list, separator, first, last)
  first, last = fitted(first), fitted(last)
  pay(SLOTS_PER_FUEL * span(first, last, list))
  return inner.sized(table.concat(list, separator, first, last))
end

function tables.sort(list, before)
  local count = length(list)
  local _, bits = math.frexp(count) ---@diagnostic disable-line: undefined-field
  pay(SLOTS_PER_FUEL * count * bits / 2)
  table.sort(list, before)
end

function tables.unpack(list, first, last)
  first, last = fitted(first), fitted(last)
  inner.pay_for_values(span(first, last, list))
  return table.unpack(list, first, last)
end

function tables.move(source, first, last, to, target)
  first, last = fitted(first), fitted(last)
  pay(SLOTS_PER_FUEL * span(first, last))
  return table.move(source, first, last, fitted(to), target)
end

function tables.find(list, ...)
  if select("#", ...) == 0 then return find(list) end
  local wanted, start = ...
  local index = find(list, wanted, fitted(start))
  pay(SLOTS_PER_FUEL * span(start, index, list))
  return index
end

---A copy of a handle, of an event or of params is a plain table.
function tables.clone(original)
  local copy = {}
  for key, value in next, inner.contents_of(original, "clone") do
    copy[key] = value
  end
  return inner.host_metatable(original) and copy or clone(original)
end

globals.table = tables
globals.unpack = tables.unpack
