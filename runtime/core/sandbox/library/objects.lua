-- Metatables and `tostring`. Tells the host's handles from tables that a script dressed up.

local inner, globals = ...
---@diagnostic disable-next-line: undefined-global
local type, getmetatable, setmetatable, rawget, tostring = type, getmetatable, setmetatable, rawget, tostring
local metatable = inner.metatable

---Every metatable that a script has set. The rest are the host's.
---@type table<table, true>
local scripted = setmetatable({}, { __mode = "k" })

---The metatable of a handle, protected or not; nil for any other value.
---@param value any
---@return table?
function inner.host_metatable(value)
  if type(value) ~= "table" or getmetatable(value) == nil then return nil end
  local found = metatable(value)
  return not scripted[found] and found or nil
end

---@param value any
---@return string
function inner.describe(value)
  local kind = type(value)
  if kind == "string" or kind == "number" or kind == "boolean" or kind == "nil" then
    return tostring(value)
  end
  if kind == "table" and getmetatable(value) ~= nil and rawget(metatable(value), "__tostring") ~= nil then
    return tostring(value)
  end
  return kind
end

---@param object table
---@param ... table? the metatable
---@return table
function globals.setmetatable(object, ...)
  local new = ...
  if type(new) == "table" then
    if rawget(new, "__mode") ~= nil then
      error("weak tables are not available: they differ from run to run", 0)
    end
    scripted[new] = true
  end
  return setmetatable(object, ...)
end

---@return string
function globals.tostring(...)
  if select("#", ...) == 0 then error("missing argument #1", 0) end
  return inner.describe((...))
end

globals.getmetatable = getmetatable
globals.rawequal = rawequal
globals.type = type
