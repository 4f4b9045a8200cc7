---The XP that `hp` of a unit's hit points are worth: the same share of its cost, fraction dropped.
---A type's `props.xp_worth` stands in for its cost.
---@param unit Unit
---@param hp integer
---@return integer
return function(unit, hp)
  local unit_type = unit.type
  local cost = unit_type.props.xp_worth or unit_type.cost
  return math.floor(hp * math.max(cost, 0) / unit.max_hp)
end
