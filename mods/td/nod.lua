-- Nod's units. Only the APC's bonus depends on who owns it.

-- Flamethrower, Chem Soldier and Flame Tank
grant("std.self_burn", { to = "e4" })
grant("std.small_blast", { to = { "e4", "e5" }, rank = 1 })
grant("std.blast_credit", { to = "ftnk" })
grant("std.careful", { to = { "e4", "e5", "ftnk" }, rank = 3 })
if settings.chem_buff then grant("std.mutate_victims", { to = "e5", with = { into = "vice" } }) end

-- Stealth Tank
local better_cloak = { falter_below = 0, notice_chance = 10, crush_shimmer = 50 }
grant("std.stealth", { to = "stnk", rank = 3, with = better_cloak })
grant("std.cloak_armor", { to = "stnk", rank = 3 })
grant("std.quick_recloak", { to = "stnk", rank = 3 })

-- Other vehicles and defences
grant("std.stealth", { to = "apc", faction = "nod", rank = 3 })
grant("std.two_shooter", { to = { "ltnk", "gun" }, rank = 3 })
grant("std.extra_range", { to = { "arty", "obli" }, rank = 3, with = { cells = 1 } })
grant("std.crusher", { to = "bggy", rank = 3 })
grant("std.high_explosive", { to = "bike", rank = 3, with = { percent = 350 } })

-- The SSM Launcher, whose id is mlrs
grant("std.veteran", { to = "mlrs", rank = 1, with = { reload = 5 } })
grant("std.fast_reload", { to = "mlrs", rank = 3 })

-- SAM Site
grant("std.volleys", { to = "sam", with = { missiles = settings.sam_missiles, volley = 2 } })
grant("std.volleys", { to = "sam", rank = 3, with = { missiles = 2 * settings.sam_missiles, volley = 4 } })
grant("std.quad_shooter", { to = "sam", rank = 3 })

-- Apache
grant("std.fast_reload", { to = "heli", rank = 3, with = { times = 2 } })
grant("std.free_repair", { to = "heli", rank = 3 })
