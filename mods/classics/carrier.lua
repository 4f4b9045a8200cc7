-- Imported packs use this ability too, so its script is in `std`.

grant("std.carrier", { to = "carrier", with = { type = "interceptor", count = 8 } })
