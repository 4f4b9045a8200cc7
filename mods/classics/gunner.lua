-- Imported packs use this ability too, so its script is in `std`.

grant("std.gunner", { to = "scout_car", with = { loadouts = { rifleman = 1, rocketeer = 2 } } })
