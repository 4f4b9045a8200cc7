-- What `print` makes of a value: a table is written out as a script would write it.

local inner = ...
---@diagnostic disable-next-line: undefined-global
local type, next, rawget, getmetatable, concat = type, next, rawget, getmetatable, table.concat

-- A line of output is cut anyway.
local MOST_VALUES, DEEPEST, LONGEST_STRING = 200, 8, 200

---@param value any
---@return boolean
local function has_contents(value)
  if not inner.is_table(value) then return false end
  return getmetatable(value) == nil or rawget(inner.metatable(value), "__tostring") == nil
end

---@param value any
---@param open table<table, true> the tables around it
---@param depth integer
---@param room { values: integer, is_unordered: boolean? }
---@return string
local function literal(value, open, depth, room)
  inner.pay(0, 60, 256)
  if type(value) == "string" then
    local text = #value > LONGEST_STRING and string.sub(value, 1, LONGEST_STRING) .. "..." or value
    return (string.gsub(string.format("%q", text), "\n", "n"))
  end
  -- A script's `__tostring` could tell the order of its calls.
  if
    room.is_unordered
    and type(value) == "table"
    and not (has_contents(value) or inner.host_metatable(value))
  then
    return "{...}"
  end
  if not has_contents(value) then return string.sub(inner.describe(value), 1, LONGEST_STRING) end
  if open[value] or depth > DEEPEST then return "{...}" end
  open[value] = true
  local contents = inner.contents_of(value, "print")
  local keys, unordered = inner.sorted_keys(contents)
  local parts, listed, left_out = {}, 0, 0
  for index, key in ipairs(keys) do
    if room.values == 0 then
      left_out = #keys - index + 1
      break
    end
    room.values = room.values - 1
    local text = literal(rawget(contents, key), open, depth + 1, room)
    if key == listed + 1 then
      listed = key
    elseif type(key) == "string" and #key <= LONGEST_STRING and string.find(key, "^[%a_][%w_]*$") then
      text = key .. " = " .. text
    else
      text = "[" .. literal(key, open, depth + 1, room) .. "] = " .. text
    end
    parts[#parts + 1] = text
  end
  if unordered > room.values then
    left_out = left_out + unordered
  elseif unordered > 0 then
    -- Such keys come in any order, so each gets the same room, and their texts are sorted.
    local share, is_shown, texts = math.floor(room.values / unordered) - 1, {}, {}
    for _, key in ipairs(keys) do
      is_shown[key] = true
    end
    for key, item in next, contents do
      if not is_shown[key] then
        local own = { values = share, is_unordered = true }
        local name = literal(key, open, depth + 1, own)
        texts[#texts + 1] = "[" .. name .. "] = " .. literal(item, open, depth + 1, own)
        room.values = room.values - 1 - (share - own.values)
      end
    end
    table.sort(texts)
    table.move(texts, 1, #texts, #parts + 1, parts)
  end
  if left_out > 0 then parts[#parts + 1] = left_out .. " more..." end
  open[value] = nil
  return #parts == 0 and "{}" or "{ " .. concat(parts, ", ") .. " }"
end

---@param value any
---@return string
function inner.show(value)
  if not has_contents(value) then return inner.describe(value) end
  return literal(value, {}, 1, { values = MOST_VALUES })
end
