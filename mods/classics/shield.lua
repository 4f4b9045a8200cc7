-- Imported packs use this ability too, so its script is in `std`.

grant("std.shield", { to = "zealot", with = { hp = 60, regen = 2, calm = seconds(7) } })
