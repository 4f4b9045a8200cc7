-- How units earn ranks, what every rank brings, and the units that both sides field.
local ranks_by_cost = require("std.lib.ranks_by_cost")

enable("std.xp_by_damage")
enable("std.xp_by_healing")
enable("std.xp_boost")
enable("std.chrono_hazard")
ranks(ranks_by_cost({ 1, 3, 6 }))

-- Everyone
grant("std.veteran", { rank = 1 })
grant("std.veteran", { kind = "structure", rank = 1, with = { speed = 0 } })
grant("std.veteran", { tag = "fixed_wing", rank = 1, with = { speed = 0 } })
grant("std.scatter", { kind = "infantry", rank = 1 })
grant("std.self_heal", { rank = 2, with = { full_in = 8400 } })
grant("std.self_heal", { tag = "defense", rank = 3, with = { up_to = 100 } })

-- What some are born with
local cloak = { delay = 18, patient = true, shimmer_level = 0, falter_abort = 25 }
grant("std.self_heal", { tag = "self_healing", with = { full_in = 8400 } })
grant("std.self_heal", { tag = "self_healing", rank = 2, with = { up_to = 100 } })
grant("std.stealth", { tag = "cloakable", with = cloak })
grant("std.blast_credit", { tag = "explodes" })

-- Rifle Infantry and Rocket Infantry
grant("std.armor_piercing", { to = "e1", rank = 3 })
grant("std.extra_speed", { to = "e3", rank = 3, with = { percent = 93 } })

-- Tanya
grant("std.stealth", { to = "e7", rank = 3, with = cloak })
grant("std.stealth", { to = "e7", rank = 3, with = { show_rate = 3, fire_level = 18 } })
grant("std.seen_by_dogs", { to = "e7", rank = 3 })
grant("std.self_heal", { to = "e7", rank = 3, with = { up_to = 100 } })

-- Harvester
grant("std.toughness", { to = "harv", rank = 3, with = { percent = 30 } })
grant("std.self_heal", { to = "harv", rank = 3, with = { full_in = 4200 } })

-- Minelayer
grant("std.other_mines", { to = "mnly", faction = "soviet", with = { weapon = "ap_mine" } })
grant("std.veteran_mines", { to = "mnly", rank = 1 })
grant("std.ammo_regrowth", { to = "mnly", rank = 3 })

-- Phase Transport
grant("std.on_board_medic", { to = "stnk", rank = 3, with = { period = 14 } })

-- Demo Truck
grant("std.self_destruct", { to = "dtrk", with = { explodes = false } })
