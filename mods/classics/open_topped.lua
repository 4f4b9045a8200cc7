-- Imported packs use this ability too, so its script is in `std`.

grant("std.open_topped", { to = "fortress", with = { range = 2 } })
