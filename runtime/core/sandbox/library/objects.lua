-- Metatables and `tostring`. Tells the host's handles from tables that a script dressed up.

local inner, globals = ...
---@diagnostic disable-next-line: undefined-global
local type, getmetatable, setmetatable, rawget, tostring = type, getmetatable, setmetatable, rawget, tostring
local metatable, pay, sized = inner.metatable, inner.pay, inner.sized

-- The overhead of writing a number out.
local CONVERSION = 12

---What `getmetatable` gives for a table of the host's that is filled in as it is read.
local UNFILLED = 0
inner.UNFILLED = UNFILLED

---Every metatable that a script has set. The rest are the host's.
---@type table<table, true>
local scripted = setmetatable({}, { __mode = "k" })

---Whether a script would take it for a table.
---@param value any
---@return boolean
local function is_table(value)
  return type(value) == "table" or type(value) == "userdata" and inner.type(value) == "table"
end
inner.is_table = is_table

---The metatable of a handle, protected or not; nil for any other value.
---@param value any
---@return table?
local function host_metatable(value)
  if getmetatable(value) == nil or not is_table(value) then return nil end
  local found = metatable(value)
  return not scripted[found] and found or nil
end
inner.host_metatable = host_metatable

---A real table with all that `value` holds, for what goes past metamethods. Any other value as it is.
---@generic T
---@param value T
---@return T
local function solid(value)
  local hooks = getmetatable(value) ~= nil and host_metatable(value)
  return hooks and hooks.__fields and hooks.__fields(value) or value
end
inner.solid = solid

---@param value any
---@return string
function inner.describe(value)
  local kind = type(value)
  if kind == "string" or kind == "boolean" or kind == "nil" then return tostring(value) end
  if kind == "number" then
    pay(0, CONVERSION)
    return sized(tostring(value))
  end
  if not is_table(value) then return kind end
  if getmetatable(value) ~= nil and rawget(metatable(value), "__tostring") ~= nil then
    return sized(tostring(value))
  end
  return "table"
end

---@param object table
---@param ... table? the metatable
---@return table
function globals.setmetatable(object, ...)
  if getmetatable(object) ~= nil then
    if type(object) == "userdata" then error("cannot change a protected metatable", 0) end
    if getmetatable(object) == UNFILLED then solid(object) end
  end
  local new = ...
  if type(new) == "table" then
    if getmetatable(new) == UNFILLED then solid(new) end
    if rawget(new, "__mode") ~= nil then
      error("weak tables are not available: they differ from run to run", 0)
    end
    inner.new_metatable(object, new)
    scripted[new] = true
  end
  return setmetatable(object, ...)
end

---@return any
function globals.getmetatable(...)
  local found = getmetatable(...)
  if found == UNFILLED and host_metatable((...)) then return nil end
  return found
end

---@return string
function globals.tostring(...)
  if select("#", ...) == 0 then error("missing argument #1", 0) end
  return inner.describe((...))
end

globals.rawequal = rawequal
globals.type = inner.type
