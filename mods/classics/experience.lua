-- What the abilities that use XP and ranks build on.

enable("std.xp_by_damage")

ranks(function(type)
  if type.tags.squad then return { 60, 180 } end
  if type.id ~= "hero" then return false end
  local totals = {}
  for rank = 1, 12 do
    totals[rank] = 40 * rank
  end
  return totals
end)
