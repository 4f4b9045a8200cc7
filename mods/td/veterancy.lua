-- How units earn ranks, what every rank brings, and the units that both sides field.
local ranks_by_cost = require("std.lib.ranks_by_cost")

enable("std.xp_by_damage")
ranks(ranks_by_cost({ 1, 3, 6 }))

-- Everyone
grant("std.veteran", { rank = 1 })
grant("std.veteran", { kind = "structure", rank = 1, with = { speed = 0 } })
grant("std.veteran", { tag = "fixed_wing", rank = 1, with = { speed = 0 } })
grant("std.scatter", { kind = "infantry", rank = 1 })
grant("std.self_heal", { rank = 2 })
grant("std.self_heal", { tag = "defense", rank = 3, with = { up_to = 100 } })

-- What some are born with
grant("std.self_heal", { tag = "self_healing" })
grant("std.self_heal", { tag = "self_healing", rank = 2, with = { up_to = 100 } })
grant("std.stealth", { tag = "cloakable" })
grant("std.rapid_fire", { kind = "aircraft" })
grant("std.invulnerable", { to = "lst" })

-- Minigunner, Rocket Infantry and Commando
grant("std.armor_piercing", { to = "e1", rank = 3 })
grant("std.extra_speed", { to = "e3", rank = 3, with = { percent = 87 } })
grant("std.stealth", { to = "rmbo", rank = 3, with = { show_rate = 3, fire_level = 18 } })
grant("std.seen_on_the_move", { to = "rmbo", rank = 3 })

-- The MLRS, whose id is msam
grant("std.toughness", { to = "msam", rank = 3, with = { percent = 20 } })

-- Harvester
if settings.harvester_heals then
  grant("std.self_heal", { to = "harv" })
  grant("std.self_heal", { to = "harv", rank = 2, with = { up_to = 100 } })
end
grant("std.self_heal", { to = "harv", rank = 3, with = { full_in = 4800 } })
grant("std.toughness", { to = "harv", rank = 3, with = { percent = 30 } })
