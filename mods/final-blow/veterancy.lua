local final_blow = require("std.lib.final_blow")

local RED_ALERT_2 = { firepower = 1.1, rof = 0.6, stronger = 1.5, faster = 1.2, sight = 1 }
local TIBERIAN_SUN =
  { firepower = 0.25, rof = 0.25, stronger = 0.25, faster = 0.25, sight = 0, additive = true }

enable("std.final_blow", { cap = 2 })
ranks(final_blow.ranks(settings.tiberian_sun and 10 or 3))

-- Which type has which ability is in data/units.toml.
grant("std.veteran_abilities", { rank = 1, with = settings.tiberian_sun and TIBERIAN_SUN or RED_ALERT_2 })
grant("std.elite_weapons", { rank = 2 })
final_blow.ability("self_heal", "std.self_heal", { period = seconds(1), up_to = 100 })
final_blow.ability("cloak", "std.stealth")
final_blow.ability("scatter", "std.scatter")
