-- What `print` makes of a value: a table is written out as a script would write it.

local inner = ...
---@diagnostic disable-next-line: undefined-global
local type, rawget, getmetatable, concat = type, rawget, getmetatable, table.concat

-- A line of output is cut anyway.
local MOST_VALUES, DEEPEST, LONGEST_STRING = 200, 8, 200

---@param value any
---@return boolean
local function has_contents(value)
  if type(value) ~= "table" then return false end
  return getmetatable(value) == nil or rawget(inner.metatable(value), "__tostring") == nil
end

---@param value any
---@param open table<table, true> the tables around it
---@param depth integer
---@param room { values: integer }
---@return string
local function literal(value, open, depth, room)
  if type(value) == "string" then
    local text = #value > LONGEST_STRING and string.sub(value, 1, LONGEST_STRING) .. "..." or value
    return (string.gsub(string.format("%q", text), "\n", "n"))
  end
  if not has_contents(value) then return string.sub(inner.describe(value), 1, LONGEST_STRING) end
  if open[value] or depth > DEEPEST then return "{...}" end
  open[value] = true
  local contents = inner.contents_of(value, "print")
  local keys, left_out = inner.sorted_keys(contents)
  local parts, listed = {}, 0
  for index, key in ipairs(keys) do
    if room.values == 0 then
      left_out = left_out + #keys - index + 1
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
