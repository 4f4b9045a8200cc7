local worth = require("lib.worth")

bonus("xp_gift", {
  summary = "Those it heals earn a share of the XP, but never enough for a promotion",
  params = { percent = 25, round_up_chance = 25 },
  on = {
    heal_given = function(self, cure)
      local patient = cure.unit
      if cure.cause ~= "weapon" or patient == self.unit or not patient.next_rank_xp then return end
      local gift = math.floor(worth(patient, cure.restored) * self.params.percent / 100)
      if gift == 0 and chance(self.params.round_up_chance) then gift = 1 end
      -- At most a half of what a recruit lacks, a quarter at rank 1, a sixth at rank 2.
      local cap = math.floor((patient.next_rank_xp - patient.xp) / (2 * (patient.rank + 1)))
      gift = math.min(gift, cap)
      if gift > 0 then patient:add_xp(gift) end
    end,
  },
})
