local worth = require("lib.worth")

rule("xp_by_damage", {
  summary = "Harming an enemy earns the share of its cost that was destroyed, until the top rank",
  on = {
    damage_dealt = function(_, hit)
      local earner = hit.attacker
      if earner and earner.next_rank_xp and earner:is_enemy(hit.victim) then
        earner:add_xp(worth(hit.victim, hit.lost))
      end
    end,
  },
  before = {
    xp_gained = function(_, award)
      if not award.unit.next_rank_xp then award:cancel() end
    end,
  },
})
