bonus("critical_strike", {
  summary = "Now and then a hit does double damage",
  params = { chance = 15, times = 2 },
  before = {
    damage_dealt = function(self, hit)
      if not chance(self.params.chance) then return end
      hit.amount = hit.amount * self.params.times
      world.show_label(hit.victim, hit.amount .. "!", { color = "red" })
    end,
  },
})

grant("critical_strike", { to = "blademaster" })
