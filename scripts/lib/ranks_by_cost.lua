---Makes a function for `ranks`: each rank comes at a multiple of the type's own cost.
---Of the structures, only those tagged `defense` have ranks.
---@param multiples number[]
---@return fun(type: table): integer[]|false
return function(multiples)
  return function(type)
    if type.kind == "structure" and not type.tags.defense then return false end
    local thresholds = {}
    for rank, multiple in ipairs(multiples) do
      thresholds[rank] = multiple * math.max(type.cost, 0)
    end
    return thresholds
  end
end
