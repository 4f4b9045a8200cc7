-- What a type that costs nothing counts as costing, or its first scratch would take it to the top rank.
local FREE_COST = 100

---Makes a function for `ranks`: each rank comes at a multiple of the type's own cost.
---Of the structures, only those tagged `defense` have ranks.
---@param multiples number[]
---@return fun(type: table): integer[]|false
return function(multiples)
  return function(type)
    if type.kind == "structure" and not type.tags.defense then return false end
    local thresholds = {}
    for rank, multiple in ipairs(multiples) do
      thresholds[rank] = multiple * (type.cost > 0 and type.cost or FREE_COST)
    end
    return thresholds
  end
end
