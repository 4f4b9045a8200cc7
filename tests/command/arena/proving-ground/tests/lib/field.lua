local field = {}

function field.blue(t, type, x, y, options)
  options = options or {}
  options.house, options.at = options.house or "blue", { x or 10, y or 10 }
  return t:spawn(type, options)
end

function field.red(t, type, x, y, options)
  options = options or {}
  options.house = "red"
  return field.blue(t, type, x, y, options)
end

function field.modify(unit, stat, change)
  unit:add_bonus("proving-ground.modified", { stat = stat, scale = change.scale, add = change.add })
end

function field.amend(unit, event, name, value)
  unit:add_bonus("proving-ground.amend_" .. event, { field = name, value = value })
end

-- One field of every such event so far.
function field.each(t, event, name)
  local values = {}
  for _, it in ipairs(t:events(event)) do
    values[#values + 1] = it[name]
  end
  return values
end

return field
