-- Imported packs use this ability too, so its script is in `std`.

grant("std.mind_control", { to = "psychic", with = { range = 7, victims = 1 } })
grant("std.mind_proof", { kind = { "structure", "aircraft" } })
grant("std.mind_proof", { to = { "fortress", "scout_car" } })
