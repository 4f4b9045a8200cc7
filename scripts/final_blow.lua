local worth = require("lib.final_blow").worth

rule("final_blow", {
  summary = "Whoever deals the fatal damage earns the victim's whole cost",
  params = { cap = 2, ranked_victims = false },
  on = {
    unit_destroyed = function(self, death)
      local killer, victim = death.killer, death.unit
      if not (killer and killer.alive and killer.next_rank_xp and killer:is_enemy(victim)) then return end
      if victim.type.tags.dont_score or worth(victim.type) == 0 then return end
      local gain = worth(victim.type) * (self.params.ranked_victims and victim.rank + 1 or 1)
      -- What cost nothing goes straight to the cap.
      killer:add_xp(worth(killer.type) > 0 and gain or math.max(gain, 2 * killer.next_rank_xp))
    end,
  },
  before = {
    xp_gained = function(self, award)
      local unit = award.unit
      if not unit.next_rank_xp then return award:cancel() end
      local xp_per_rank = unit.next_rank_xp / (unit.rank + 1)
      award.amount = math.min(award.amount, math.max(self.params.cap * xp_per_rank - unit.xp, 0))
    end,
  },
})
