-- Imported packs use this ability too, so its script is in `std`.

grant("std.parasite", { to = "drone", with = { damage = 50, period = seconds(1) } })
