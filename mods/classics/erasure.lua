-- Imported packs use this ability too, so its script is in `std`.

grant("std.erasure", { to = "eraser", with = { rate = 8 } })
