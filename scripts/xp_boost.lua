rule("xp_boost", {
  summary = "Units earn more XP while invulnerable or chronoshifted",
  params = { percent = 50 },
  before = {
    xp_gained = function(self, award)
      local unit = award.unit
      if unit:has_status("invulnerable") or unit:has_status("chronoshifted") then
        award.amount = award.amount * (100 + self.params.percent) / 100
      end
    end,
  },
})
