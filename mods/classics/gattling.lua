-- Imported packs use this ability too, so its script is in `std`.

grant("std.gattling", { to = "gattling_tank", with = { stages = { 50, 100 }, up = 1, down = 5 } })
