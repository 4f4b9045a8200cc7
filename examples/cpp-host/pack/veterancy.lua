ranks(function(unit_type)
  return { unit_type.cost / 2, unit_type.cost, unit_type.cost * 2 }
end)
enable("std.xp_by_damage")
grant("std.veteran", { rank = 1 })
