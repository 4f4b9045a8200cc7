-- What the economy's rules ask about a house and its structures.
local base = {}

---Its structures with a tag, leaving out those being sold.
---@param house House
---@param tag string
---@return Unit[]
function base.working(house, tag)
  local working = {}
  for _, structure in ipairs(house:units({ kind = "structure", tag = tag })) do
    if not structure:has_status("selling") then table.insert(working, structure) end
  end
  return working
end

---@param house House
---@return boolean?
function base.in_campaign(house)
  return world.props.campaign or house.props.campaign
end

---Whether the test for defeat takes a structure for a vehicle.
---@param structure Unit
---@return boolean?
function base.is_vehicle_like(structure)
  return structure.type.tags.undeploys and not structure.type.tags.construction_yard
end

---A count of its forces on the map. Aircraft and passengers add nothing.
---@param house House
---@param structure_weight number
---@return number
function base.strength(house, structure_weight)
  local count = 0
  for _, unit in ipairs(house:units()) do
    if unit.type.kind == "structure" and not base.is_vehicle_like(unit) then
      count = count + (unit:has_status("selling") and 0 or structure_weight)
    elseif unit.type.kind ~= "aircraft" and not unit.transport then
      count = count + 1
    end
  end
  return count
end

return base
