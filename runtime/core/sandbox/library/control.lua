-- Errors and coroutines. Whatever catches an error passes it through `visible` first.

local inner, globals = ...
local type, pcall, error, gsub = type, pcall, error, string.gsub
local create, resume = coroutine.create, coroutine.resume
local phase = inner.phase

-- Unwinding takes as long as some hundred turns of a loop.
local ERROR_FUEL = 200
-- Luau may have cut a longer message than this out of a string of any length.
local CUT_MESSAGE = 500
-- One short of the largest, since Luau may add 1.
local LARGEST_INT = 2147483646

---Luau casts a position to a C `int`, and what does not fit comes out differently on each processor.
---@param position any
---@return any
local function fitted(position)
  local number = position and tonumber(position)
  if not number then return position end
  return number == number and math.max(-LARGEST_INT, math.min(number, LARGEST_INT)) or 0
end
inner.fitted = fitted

---@param value any
---@return integer
local function length(value)
  return type(value) == "string" and #value or 0
end

---An error as a script may see it. Running out of memory is not for a script to survive.
---@param problem any
---@return any
local function visible(problem)
  local bytes = length(problem)
  inner.pay(ERROR_FUEL, 2 * ERROR_FUEL + bytes / 2 + (bytes > CUT_MESSAGE and inner.string_bytes / 8 or 0))
  if inner.type(problem) == "userdata" then return inner.explain(problem) end
  if type(problem) ~= "string" then return problem end
  if problem == "not enough memory" then inner.out_of_memory() end
  return inner.sized((gsub(problem, "^%[library%]:%d+: ", "")))
end

---@param ok boolean
---@return boolean, any ...
local function caught(ok, ...)
  if ok then return inner.passing(true, ...) end
  return false, visible((...))
end

---@return boolean, any ...
function globals.pcall(...)
  return caught(pcall(...))
end

---@param handler function
---@param ok boolean
---@return boolean, any ...
local function handled(handler, ok, ...)
  if ok then return inner.passing(true, ...) end
  local _, result = caught(pcall(handler, visible((...))))
  return false, result
end

---The handler runs after the stack has unwound, which without `debug` makes no difference.
---@param body function
---@param handler function
---@return boolean, any ...
function globals.xpcall(body, handler, ...)
  if type(handler) ~= "function" then error("invalid argument #2 to 'xpcall' (function expected)", 0) end
  return handled(handler, pcall(body, ...))
end

---@type table<thread, true>
local made_at_load = setmetatable({}, { __mode = "k" })
local coroutines = { status = coroutine.status, yield = coroutine.yield }

---@param body function
---@return thread
function coroutines.create(body)
  local thread = create(body)
  inner.new_thread(thread)
  if phase.loading then made_at_load[thread] = true end
  return thread
end

---@param thread thread
---@return boolean, any ...
function coroutines.resume(thread, ...)
  if made_at_load[thread] and not phase.loading then inner.refuse_leftover("a coroutine") end
  inner.pay(0, 8)
  return caught(resume(thread, ...))
end

---@param ok boolean
---@return any ...
local function raised(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

---@param body function
---@return function
function coroutines.wrap(body)
  local thread = coroutines.create(body)
  inner.pay(0, 4, 64)
  return function(...)
    return raised(coroutines.resume(thread, ...))
  end
end

globals.coroutine = coroutines
globals.assert = assert
globals.select = inner.select

---@param problem any
---@param level integer?
function globals.error(problem, level)
  level = fitted(level == nil and 1 or level)
  error(problem, type(level) == "number" and level >= 1 and level + 1 or level)
end
