-- Changes td without touching its files. data/rebalance.toml does the same for its figures.

-- The grenadier's extra range is two cells, and the guard tower keeps its one.
tune("std.extra_range", { to = "e2", with = { cells = 2 } })

-- The Medium Tank trades its second shot for range.
revoke("std.two_shooter", { to = "mtnk" })
grant("std.extra_range", { to = "mtnk", rank = 3 })

-- On-board medics treat one passenger at a time, the worst hurt, and five times as fast.
override("std.on_board_medic", {
  summary = "Heals the worst hurt of the infantry it carries",
  tick = function(self)
    local worst
    for _, passenger in ipairs(self.unit:passengers({ kind = "infantry" })) do
      if not worst or passenger.hp / passenger.max_hp < worst.hp / worst.max_hp then worst = passenger end
    end
    if worst then worst:heal(self.params.hp) end
  end,
})
tune("std.on_board_medic", { with = { hp = 5 } })

-- Infantry rank twice as soon. For the rest, nil leaves td's thresholds in force.
local sooner = require("std.lib.ranks_by_cost")({ 0.5, 1.5, 3 })
ranks(function(type)
  if type.kind == "infantry" then return sooner(type) end
end)
