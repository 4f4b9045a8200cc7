---@param options table
---@return boolean
local function any_type_has_kind_and_tag(options)
  for _, type in ipairs(world.types()) do
    if (not options.kind or type.kind == options.kind) and (not options.tag or type.tags[options.tag]) then
      return true
    end
  end
  return false
end

---`grant` for a table of bonuses that is shared between packs. It passes over the ids in `to` that name
---no type, and over a grant whose one `kind` or `tag` no type has.
---@param name string
---@param options table
return function(name, options)
  if not any_type_has_kind_and_tag(options) then return end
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
