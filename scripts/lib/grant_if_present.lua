---`grant` for a table of bonuses that is shared between packs: ids in `to` that name no type are passed over.
---@param name string
---@param options table
return function(name, options)
  if not options.to then return grant(name, options) end
  local narrowed = {}
  for key, value in pairs(options) do
    narrowed[key] = value
  end
  narrowed.to = {}
  for _, id in ipairs(type(options.to) == "table" and options.to or { options.to }) do
    if world.type(id) then table.insert(narrowed.to, id) end
  end
  if #narrowed.to > 0 then grant(name, narrowed) end
end
