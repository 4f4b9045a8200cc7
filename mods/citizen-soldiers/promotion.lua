-- Who turns into what, and for how much, is in data/.
enable("std.xp_loot")
enable("std.promotion")

if settings.trickle > 0 then
  grant("std.xp_trickle", { tag = "citizen", with = { xp = settings.trickle } })
end
