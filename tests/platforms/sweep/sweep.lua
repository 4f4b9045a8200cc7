local awkward = require("lib.awkward")

local function through(...)
  return ...
end

-- The language's own operations, and calls that Luau runs inline.
-- stylua: ignore
local subjects = {
  ["+"] = function(a, b) return a + b, a - b, a * b, a / b, -a, a * b + a end,
  ["%"] = function(a, b) return a % b, a % 1.2, a % 3 end,
  ["^"] = function(a, b) return a ^ b, a ^ 0.5, a ^ 2, a ^ 3 end,
  [".."] = function(a, b) return a .. b, a < b, a == b end,
  constants = function() return 5.5 % 1.2, 1e17 % 0.3, 0.1 ^ 0.3, 2.2250738585072011e-308, 0x7fffffffffffffff end,
  index = function(a) local list = { 1, 2, 3 } list[a] = 7 return list[a], #list, next(list) end,
  loop = function(a, b, c) local last, turns = nil, 0
    for at = a, b, c do last, turns = at, turns + 1 if turns == 9 then break end end
    return last, turns end,
  inline = function(a, b) return math.floor(a), math.ceil(a), math.round(a), math.sqrt(a), math.abs(a), math.sign(a),
    math.deg(a), math.rad(a), math.min(a, b), math.max(a, b), math.modf(a) end,
  inline_select = function(a) return (function(...) local one = select(a, ...) return one end)(1, 2, 3) end,
  ipairs_step = function(list, at) return (ipairs(list))(list, at) end,
  wrapped = function(a, b) return coroutine.wrap(through)(a, b) end,
}

-- Those that declare things or take code are the runtime's, and work on no number.
local SKIPPED =
  " bonus rule override grant revoke tune enable disable ranks event meter stat require print warn "
-- selene: allow(global_usage)
local globals = _G
for name, value in pairs(globals) do
  if type(value) == "function" and not SKIPPED:find(" " .. name .. " ", 1, true) then
    subjects[name] = value
  end
end
for _, library in ipairs({ "coroutine", "math", "string", "table" }) do
  for name, value in pairs(globals[library]) do
    if type(value) == "function" and name ~= "yield" then subjects[library .. "." .. name] = value end
  end
end

-- stylua: ignore
local SHAPES = {
  ["string.char"] = "nnn", ["string.format"] = "tn", ["string.find"] = "ssn", ["string.match"] = "ssn", ["string.gsub"] = "sssn",
  ["string.split"] = "ss", ["string.gmatch"] = "ss", ["table.concat"] = "lsnn", ["table.move"] = "lnnn", string = "snn",
  table = "lnn", unpack = "lnn", tonumber = "sn", next = "ln", ipairs_step = "ln", ["math.log"] = "nn",
}
-- These may run over a budget, which ends the call, so each try has a rule to itself.
local COSTLY = " string.rep table.concat table.move table.insert table.remove table.find "

local function show(value)
  if type(value) == "string" then
    return (value:sub(1, 90):gsub("[^ -~]", function(byte)
      return "\\" .. byte:byte()
    end))
  end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, inner in pairs(value) do
    parts[#parts + 1] = show(key) .. "=" .. show(inner)
  end
  return "{" .. table.concat(parts, " ") .. "}"
end

local function show_all(...)
  local parts = {}
  for at = 1, select("#", ...) do
    parts[at] = show((select(at, ...)))
  end
  return table.concat(parts, ", ")
end

local function try(name, subject)
  local shape, arguments = SHAPES[name] or SHAPES[name:match("^%a+") or ""] or "nnn", {}
  for at = 1, math.random(4) == 1 and math.random(#shape) or #shape do
    arguments[at] = awkward.argument(shape:sub(at, at))
  end
  local given = show_all(unpack(arguments))
  -- Lists are shown again, since it may have changed them.
  return ("%s(%s) -> %s"):format(name, given, show_all(pcall(subject, unpack(arguments))))
    .. (shape:sub(1, 1) == "l" and " " .. show(arguments[1]) or "")
end

local count = 0
for name, subject in pairs(subjects) do
  local is_costly = COSTLY:find(" " .. name .. " ", 1, true)
  local rules = is_costly and 100 or name == "string.format" and 100 or 10
  for _ = 1, rules do
    count = count + 1
    local start = 1 + math.floor(count / 4)
    rule("try_" .. count, {
      on = {
        match_started = function(self)
          self:after(start, "try")
        end,
      },
      timers = {
        try = function()
          for _ = 1, is_costly and 1 or 20 do
            print(try(name, subject))
          end
        end,
      },
    })
    enable("try_" .. count)
  end
end
