-- GDI's units. Only the APC's bonus depends on who owns it.

-- Grenadier and Guard Tower
grant("std.extra_range", { to = { "e2", "gtwr" }, rank = 3, with = { cells = 1 } })

-- Vehicles and towers
grant("std.on_board_medic", { to = "apc", faction = "gdi", rank = 3 })
grant("std.quad_shooter", { to = { "htnk", "atwr" }, rank = 3 })
grant("std.two_shooter", { to = "mtnk", rank = 3 })
grant("std.armor_piercing", { to = "jeep", rank = 3 })

-- Orca
grant("std.fast_reload", { to = "orca", rank = 3, with = { times = 2 } })
grant("std.free_repair", { to = "orca", rank = 3 })
