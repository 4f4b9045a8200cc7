bonus("forging", { summary = "Has researched better arms", of = "house" })
bonus("forged_arms", { summary = "Hits harder", stats = { firepower = { percent = 20 } } })

bonus("research", {
  summary = "Once: better arms for all its infantry, present and future",
  of = "house",
  params = { price = 150 },
  cast = {
    cost = { credits = "price" },
    cooldown = 1,
    auto = function(self)
      return not self.house:bonus("forging")
    end,
    run = function(self, cast)
      if self.house:bonus("forging") then return cast:cancel() end
      self.house:add_bonus("forging")
    end,
  },
})

grant("research")
grant("forged_arms", { kind = "infantry", needs = "forging" })
