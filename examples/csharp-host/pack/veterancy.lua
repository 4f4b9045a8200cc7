ranks(function(type)
  return { type.cost / 2, type.cost }
end)
enable("std.xp_by_damage")

grant("std.toughness", { to = "tank", with = { percent = 20 } })
grant("std.extra_speed", { to = "buggy", rank = 1 })
grant("std.extra_range", { rank = 1 })
grant("std.self_heal", { rank = 2, with = { period = seconds(1), hp = 3, up_to = 100 } })
