-- The Allies' units. They keep these bonuses whoever owns them.

-- Medic and Mechanic
grant("std.self_heal", { to = "medi", rank = 3, with = { up_to = 100 } })
grant("std.self_aid", { to = "medi", rank = 3 })
grant("std.xp_gift", { to = "mech", rank = 3 })

-- Vehicles
grant("std.two_shooter", { to = { "1tnk", "2tnk" }, rank = 3 })
grant("std.chrono_shielding", { to = "apc", rank = 3 })
grant("std.armor_piercing", { to = "jeep", rank = 3 })
grant("std.extra_range", { to = "arty", rank = 3, with = { cells = 1 } })
grant("std.one_way_shift", { to = "ctnk" })
grant("std.toughness", { to = "ctnk", rank = 3, with = { percent = 20 } })

-- Ships
grant("std.two_shooter", { to = "pt", rank = 3 })
grant("std.sonar", { to = "dd", rank = 3 })
grant("std.quad_shooter", { to = "ca", rank = 3 })

-- Longbow
grant("std.fast_reload", { to = "heli", rank = 3, with = { times = 2 } })
grant("std.free_repair", { to = "heli", rank = 3, with = { hp = 10 } })

-- Defences
grant("std.extra_range", { to = { "pbox", "hbox", "agun" }, rank = 3, with = { cells = 1 } })
grant("std.two_shooter", { to = "gun", rank = 3 })
