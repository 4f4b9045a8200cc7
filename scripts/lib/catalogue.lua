-- What the economy's rules ask about a unit type.
local catalogue = {}

---The type that another one names in a prop.
---@param type UnitType
---@param prop string
---@param instead string? An id to use in place of the prop's.
---@return UnitType?
function catalogue.named_by(type, prop, instead)
  local id = instead or type.props[prop]
  if not id then return nil end
  return world.type(id) or error(("`%s` of `%s` is `%s`, which is not a unit type"):format(prop, type.id, id))
end

---Below 0, nobody can build it.
---@param type UnitType
---@return number
function catalogue.tech_level(type)
  return type.props.tech_level or 0
end

---@param house House
---@param type UnitType
---@return boolean
function catalogue.within_tech(house, type)
  local level = catalogue.tech_level(type)
  return level >= 0 and level <= (house.props.tech_level or math.huge)
end

---A type that lists no factions is everyone's.
---@param house House
---@param type UnitType
---@return boolean
function catalogue.may_own(house, type)
  local factions = world.data.units[type.id].factions or {}
  for _, faction in ipairs(factions) do
    if faction:lower() == house.faction then return true end
  end
  return #factions == 0 or not house.faction
end

return catalogue
