-- The Soviets' units. They keep these bonuses whoever owns them.

-- Infantry
grant("std.extra_range", { to = "e2", rank = 3, with = { cells = 1 } })
grant("std.small_blast", { to = "e4", rank = 1 })
grant("std.careful", { to = "e4", rank = 3 })
grant("std.lethal_bite", { to = "dog" })
grant("std.pack_leader", { to = "dog", rank = 3 })

-- Shock Trooper, Tesla Tank and Tesla Coil
grant("std.chain_lightning", { to = { "shok", "ttnk", "tsla" }, rank = 3 })

-- Heavy Tank and Mammoth Tank
grant("std.quad_shooter", { to = { "3tnk", "4tnk" }, rank = 3 })
grant("std.iron_curtain", { to = "4tnk", rank = 3 })

-- V2 Launcher
grant("std.veteran", { to = "v2rl", rank = 1, with = { reload = 5 } })
grant("std.fast_reload", { to = "v2rl", rank = 3 })

-- Submarines
grant("std.two_shooter", { to = "ss", rank = 3 })
grant("std.stealth", { to = "msub", rank = 3, with = { delay = 9 } })

-- Aircraft
grant("std.free_repair", { to = { "hind", "mig", "yak" }, rank = 3, with = { hp = 10 } })
grant("std.fast_reload", { to = "hind", rank = 3, with = { times = 2 } })
grant("std.compact_munitions", { to = { "mig", "yak" }, rank = 3 })
grant("std.high_explosive", { to = "mig", rank = 3, with = { percent = 300 } })
grant("std.armor_piercing", { to = "yak", rank = 3 })

-- Defences
grant("std.extra_range", { to = { "ftur", "sam" }, rank = 3, with = { cells = 1 } })
