-- Walks tables in one order: numbers, strings, false, true, then handles by their `__order`.
--
-- Luau's own order depends on addresses. Not even the fuel spent may depend on it, so nothing here
-- sorts with a comparator or leaves a loop early.

local inner, globals = ...
---@diagnostic disable-next-line: undefined-global
local type, next, rawget, getmetatable, sort, move = type, next, rawget, getmetatable, table.sort, table.move
local phase, pay, host_metatable, solid = inner.phase, inner.pay, inner.host_metatable, inner.solid

local UNORDERED =
  "this table has no fixed order: its keys must be numbers, strings, booleans, units, houses or types"

---@param keys any[] gets the sorted `others` at its end
---@param others any[] booleans and objects
---@return integer unordered how many have no place, and were left out
local function append_others(keys, others)
  local places, by_place, unordered = {}, {}, 0
  for index = 1, #others do
    local key = others[index]
    local place
    if type(key) == "boolean" then
      place = key and -1e300 or -2e300
    else
      local hooks = host_metatable(key)
      place = hooks and hooks.__order and hooks.__order(key)
    end
    if place and by_place[place] == nil then
      places[#places + 1], by_place[place] = place, key
    else
      unordered = unordered + 1
    end
  end
  sort(places)
  for index = 1, #places do
    keys[#keys + 1] = by_place[places[index]]
  end
  return unordered
end

---@param contents table
---@return any[] keys
---@return integer unordered how many have no place, and were left out
function inner.sorted_keys(contents)
  inner.pay_for_walk(contents)
  local keys, strings, others = {}, {}, nil
  for key in next, contents do
    local kind = type(key)
    if kind == "number" then
      keys[#keys + 1] = key
    elseif kind == "string" then
      strings[#strings + 1] = key
    else
      others = others or {}
      others[#others + 1] = key
    end
  end
  local count = #keys + #strings + (others and 4 * #others or 0)
  local _, bits = math.frexp(count) ---@diagnostic disable-line: undefined-field
  pay(count > 16 and 2 * (#keys + #strings) or 0, 12 + count * (2 + bits), 96 + 16 * count)
  if #strings > 1 then inner.pay_for_comparisons(#strings * bits) end
  if #keys > 1 then sort(keys) end
  if #strings > 1 then sort(strings) end
  keys = #keys == 0 and strings or move(strings, 1, #strings, #keys + 1, keys)
  return keys, others and append_others(keys, others) or 0
end

---@param contents table
---@return any[]
local function sorted_keys(contents)
  local keys, unordered = inner.sorted_keys(contents)
  if unordered > 0 then error(UNORDERED, 0) end
  return keys
end

---The table to walk for `value`: itself, or what a handle offers in its place.
---@param value any
---@param caller string
---@return table
local function contents_of(value, caller)
  if type(value) == "table" and getmetatable(value) == nil then return value end
  if not inner.is_table(value) then
    error("invalid argument #1 to '" .. caller .. "' (table expected, got " .. type(value) .. ")", 0)
  end
  return solid(value)
end
inner.contents_of = contents_of

---Keys removed during the walk are skipped. Of those added it visits what is appended to a list.
---@param value table
---@return fun(state: table, previous: any): any, any
---@return table
---@return nil
local function pairs(value)
  local contents = contents_of(value, "pairs")
  local keys, index, at_load = sorted_keys(contents), 0, phase.loading
  pay(0, 16, 192)
  -- The key given last, and the last that was reached of the keys 1, 2, 3...
  local last, listed = nil, 0
  local function step(state, previous)
    if at_load and not phase.loading then inner.refuse_leftover("an iterator") end
    if not (rawequal(previous, last) and rawequal(state, value)) then return globals.next(state, previous) end
    local key = last
    while true do
      local following = keys[index + 1]
      local is_at_list_end = key == listed
        and listed > 0
        and not (type(following) == "number" and following <= key + 1)
      if is_at_list_end and rawget(contents, key + 1) ~= nil then
        key = key + 1
      elseif following == nil then
        return nil
      else
        index, key = index + 1, following
      end
      if key == listed + 1 then listed = key end
      local found = rawget(contents, key)
      if found ~= nil then
        last = key
        return key, found
      end
    end
  end
  return step, value, nil
end

---@param value table
---@param previous any may have been removed since
---@return any key
---@return any value
function globals.next(value, previous)
  local contents = contents_of(value, "next")
  local walked = contents
  if previous ~= nil and rawget(contents, previous) == nil then
    inner.pay_for_walk(contents)
    walked = { [previous] = true }
    for key in next, contents do
      walked[key] = true
    end
  end
  local keys = sorted_keys(walked)
  if walked ~= contents then pay(0, 4 * #keys, 48 + 32 * #keys) end
  local index = 1
  if previous ~= nil then
    while not rawequal(keys[index], previous) do
      index = index + 1
    end
    index = index + 1
  end
  if keys[index] == nil then return nil end
  return keys[index], rawget(contents, keys[index])
end

---Stands between `in` and `do` of a generic `for`, where Luau would walk a bare table itself.
---@return function iterator
---@return any ...
function inner.each(iterator, state, control)
  if type(iterator) == "table" or type(iterator) == "userdata" then
    local hooks = getmetatable(iterator) ~= nil and inner.metatable(iterator)
    if hooks and rawget(hooks, "__iter") ~= nil then
      iterator, state, control = rawget(hooks, "__iter")(iterator)
    elseif not (hooks and rawget(hooks, "__call") ~= nil) then
      return pairs(iterator)
    end
    -- Whatever it is, it is to be called and not walked.
    if type(iterator) ~= "function" then
      pay(0, 4, 48)
      return function(...)
        return iterator(...)
      end, state, control
    end
  end
  if iterator == globals.next and control == nil then return pairs(state) end
  return iterator, state, control
end

local next_listed = ipairs({})

---A plain loop over `ipairs` does without it.
---@param list table
---@param index integer
---@return integer?, any
local function next_fitted(list, index)
  return next_listed(list, inner.fitted(index))
end

---@return function iterator
---@return any ...
function globals.ipairs(list)
  if getmetatable(list) ~= nil then list = solid(list) end
  local _, checked, start = ipairs(list)
  return next_fitted, checked, start
end

globals.pairs = pairs
