-- Building
enable("std.build_time", { minutes_per_1000 = 0.7 })
enable("std.sidebar")
enable("std.free_unit")
enable("std.country_prices", { factions = { germany = { vehicle = 0.9 } } })
enable("std.factory_plants")
enable("std.cloning_vats")

-- Income
enable("std.ore_purifiers", { percent = 25 })
enable("std.refund", { percent = 50 })
enable("std.soylent")
enable("std.unsellable")

-- The start and the end. A scenario gives each house its own `starting_units`.
enable("std.starting_units", { count = 0 })
enable("std.fire_sale", { keep_threshold = 8, structure_weight = 2 })
