-- Loading and sealing: makes each pack's globals, and at the end freezes all that scripts built.

local inner, globals = ...
---@diagnostic disable-next-line: undefined-global
local type, next, getmetatable, rawget = type, next, getmetatable, rawget
local metatable, host_metatable, freeze = inner.metatable, inner.host_metatable, inner.freeze

local phase = { loading = true }
inner.phase = phase

---@type table[]
local environments = {}
---One for each load-time local that a closure captured.
---@type (fun(): any)[]
local getters = {}

---@param provided table<string, any>
---@return table
function inner.environment(provided)
  local env = table.clone(globals)
  for name, value in next, provided do
    env[name] = value
  end
  env._G = env
  environments[#environments + 1] = env
  return env
end

---@return table
function inner.open_environment()
  return table.clone(globals)
end

function inner.load_more()
  phase.loading = true
end

---@param getter fun(): any
function inner.keep(getter)
  inner.pay(0, 16, 96)
  getters[#getters + 1] = getter
end

---Refuses, once sealed, to set a variable that was made at load.
---@param kind "local"|"global"
---@param name string
function inner.guard(kind, name)
  if phase.loading then return end
  local what = kind == "global" and "the global `%s`" or "`%s`, a local made at load"
  error(string.format("a handler cannot set " .. what .. ": keep what changes in `self.state`", name), 2)
end

---Refuses to go on with an iterator or a coroutine that was begun at load.
---@param what string
function inner.refuse_leftover(what)
  error("a handler cannot use " .. what .. " made at load: keep what changes in `self.state`", 0)
end

---A table can be made weak after `setmetatable` has looked. A strong copy undoes that.
---@param weak table
local function hold_contents(weak)
  local copy = {}
  for key, value in next, weak do
    copy[key] = value
  end
  inner[copy] = true
end

---@param roots any[]
local function freeze_all(roots)
  local seen, pending = {}, {}
  local function reach(value)
    if type(value) == "table" and not seen[value] then
      seen[value] = true
      if not host_metatable(value) then pending[#pending + 1] = value end
    end
  end
  reach(roots)
  while #pending > 0 do
    local found = table.remove(pending)
    if getmetatable(found) ~= nil then
      reach(metatable(found))
      if rawget(metatable(found), "__mode") ~= nil then hold_contents(found) end
    end
    for key, value in next, found do
      if type(key) == "table" then reach(key) end
      if type(value) == "table" then reach(value) end
    end
    if inner.keep_slots(found) then inner[found] = true end
    freeze(found)
  end
end

---Luau runs some builtins inline without looking them up, which is right only if they are intact.
---@param env table
---@return boolean
local function has_its_builtins(env)
  for name, value in next, globals do
    if not rawequal(rawget(env, name), value) then return false end
  end
  return true
end

---@param roots any[]
function inner.seal(roots)
  phase.loading = false
  local captured = {}
  for index, getter in next, getters do
    captured[index] = getter()
  end
  getters = {}
  freeze_all({ roots, environments, captured })
  for _, env in next, environments do
    if has_its_builtins(env) then inner.inline_builtins(env) end
  end
  environments = {}
end
