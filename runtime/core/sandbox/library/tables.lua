-- The `table` library. Luau cannot interrupt its own loops, so each function pays by size.

local inner, globals = ...
local type, select, tonumber, next, getmetatable = type, select, tonumber, next, getmetatable
-- selene: allow(undefined_variable)
local rawlen = rawlen ---@diagnostic disable-line: undefined-global
local clone, find, insert, remove = table.clone, table.find, table.insert, table.remove
local fitted, solid, grow, UNFILLED = inner.fitted, inner.solid, inner.grow, inner.UNFILLED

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
  inner.pay(slots > 2 * SLOTS_PER_FUEL and slots / SLOTS_PER_FUEL or 0, slots / SLOTS_PER_FUEL)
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

local tables = {}

function tables.pack(...)
  return inner.made(table.pack(...), select("#", ...), 1)
end

function tables.insert(list, ...)
  local count, kind = select("#", ...), getmetatable(list)
  -- The end of a long list in a state can be reached without the rest.
  if kind == UNFILLED and count == 1 and inner.host_metatable(list) then
    grow(list, 1)
    list[#list + 1] = ...
    return
  end
  if kind ~= nil then list = solid(list) end
  if count < 2 then
    grow(list, 1)
    return insert(list, ...)
  end
  local index = fitted((...))
  pay(span(index, nil, list))
  inner.raw_store(list, index)
  grow(list, 1)
  insert(list, index, select(2, ...))
end

function tables.remove(list, index)
  local kind = getmetatable(list)
  if kind == UNFILLED and index == nil and inner.host_metatable(list) and #list > 0 then
    local last = #list
    local value = list[last]
    list[last] = nil
    return value
  end
  if kind ~= nil then list = solid(list) end
  if index == nil then return remove(list) end
  index = fitted(index)
  pay(span(index, nil, list))
  return remove(list, index)
end

function tables.concat(list, separator, first, last)
  list, first, last = solid(list), fitted(first), fitted(last)
  pay(SLOTS_PER_FUEL * span(first, last, list))
  inner.pay_for_pieces(list, separator, first or 1, last or length(list))
  return inner.sized(table.concat(list, separator, first, last))
end

function tables.sort(list, before)
  list = solid(list)
  local count = length(list)
  local _, bits = math.frexp(count) ---@diagnostic disable-line: undefined-field
  pay(SLOTS_PER_FUEL * count * bits / 2)
  inner.pay(0, count * bits * (before == nil and 1 or 6))
  if before == nil then inner.pay_for_comparisons(count * bits) end
  table.sort(list, before)
end

function tables.unpack(list, first, last)
  list, first, last = solid(list), fitted(first), fitted(last)
  inner.pay_for_values(span(first, last, list))
  return inner.passing(table.unpack(list, first, last))
end

function tables.move(source, first, last, to, target)
  source, first, last, to = solid(source), fitted(first), fitted(last), fitted(to)
  local into = target == nil and source or solid(target)
  local count = span(first, last)
  pay(SLOTS_PER_FUEL * count)
  -- Any of these keys may be new, and may have the table rebuilt.
  grow(into, count)
  inner.pay_for_rebuild(into)
  local start = tonumber(to) or 1
  if start < 1 or start > 1 + length(into) then inner.pay(0, 4 * count) end
  return table.move(source, first, last, to, into)
end

function tables.find(list, ...)
  list = solid(list)
  if select("#", ...) == 0 then return find(list) end
  local wanted, start = ...
  local index = find(list, wanted, fitted(start))
  pay(SLOTS_PER_FUEL * span(start, index, list))
  return index
end

---A copy of a handle, of an event or of params is a plain table.
function tables.clone(original)
  local contents, count = inner.contents_of(original, "clone"), 0
  local copy = inner.host_metatable(original) and {}
  for key, value in next, contents do
    count = count + 1
    if copy then copy[key] = value end
  end
  -- Luau's copy has the emptied slots too.
  local slots = math.max(count, inner.pay_for_walk(contents))
  local listed = math.min(length(contents), count)
  return inner.made(copy or clone(original), listed, slots - listed)
end

globals.table = tables
globals.unpack = tables.unpack
