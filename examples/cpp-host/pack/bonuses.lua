grant("std.quad_shooter", { to = "heavy_tank" })
grant("std.chain_lightning", { to = "coil_tank" })
grant("std.stealth", { to = "prowler" })
grant("std.on_board_medic", { to = "carrier" })
