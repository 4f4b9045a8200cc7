-- Chooses a starting army. Costs are floating-point, so no sum of them can overflow.
local catalogue = require("lib.catalogue")

local army = {}

---@param type UnitType
local function cost(type)
  return math.max(type.cost, 0)
end

---@param problem string
---@param ids string[]
local function warn_of(problem, ids)
  if #ids > 0 then warn(problem .. ": " .. table.concat(ids, ", ")) end
end

---The infantry and vehicle types that armies are drawn from.
---@param tag string
---@return UnitType[]
local function pool_of(tag)
  local pool, unbuildable, negative = {}, {}, {}
  for _, type in ipairs(world.types()) do
    if type.tags[tag] and not type.tags.base_unit and (type.kind == "infantry" or type.kind == "vehicle") then
      if catalogue.tech_level(type) < 0 then
        table.insert(unbuildable, type.id)
      else
        table.insert(pool, type)
        if type.cost < 0 then table.insert(negative, type.id) end
      end
    end
  end
  warn_of("left out of the starting units, as nobody can build them", unbuildable)
  warn_of("a negative cost counts as 0 for starting units", negative)
  return pool
end

---@param pool UnitType[]
---@param count number
---@return number credits The pool's average cost in whole credits, `count` times.
local function budget_for(pool, count)
  local total = 0
  for _, type in ipairs(pool) do
    total = total + cost(type)
  end
  local budget = math.floor(total / math.max(#pool, 1)) * count
  if budget == 0 then warn("the budget for starting units is 0") end
  return budget
end

---Draws vehicles until two thirds of the budget is spent, then infantry.
---@param house House
---@param count number
---@param params { tag: string, cap: number }
---@return UnitType[]
function army.draw(house, count, params)
  if count <= 0 then return {} end
  local pool = pool_of(params.tag)
  local budget = budget_for(pool, count)
  local allowed = { infantry = {}, vehicle = {} }
  for _, type in ipairs(pool) do
    if catalogue.may_own(house, type) and catalogue.within_tech(house, type) then
      table.insert(allowed[type.kind], type)
    end
  end
  local drawn, spent = {}, 0
  while spent < budget do
    local choices = #allowed.vehicle > 0 and spent * 3 < budget * 2 and allowed.vehicle or allowed.infantry
    if #choices == 0 then break end
    if #drawn >= params.cap then
      warn(("%s reached the cap of %d starting units"):format(house.name, params.cap))
      break
    end
    local type = choices[math.random(#choices)]
    table.insert(drawn, type)
    spent = spent + cost(type)
  end
  return drawn
end

---The first base unit that a house's faction may own.
---@param house House
---@return UnitType?
function army.base_unit(house)
  for _, type in ipairs(world.types()) do
    if type.tags.base_unit and catalogue.may_own(house, type) then return type end
  end
end

---Sets units down in a square around the house's base.
---@param house House
---@param types UnitType[]
function army.muster(house, types)
  local side = math.ceil(math.sqrt(#types))
  for i, type in ipairs(types) do
    local column, row = (i - 1) % side, math.floor((i - 1) / side)
    world.spawn(type, house, house.x + column - (side - 1) / 2, house.y + row - (side - 1) / 2)
  end
end

return army
