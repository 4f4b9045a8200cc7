bonus("spy", {
  summary = "Enemies take it for their own. It enters a refinery, and steals a share of the credits",
  params = { percent = 50 },
  before = {
    considered_as_target = function(self, choice)
      if self.unit:is_enemy(choice.unit) then choice:cancel() end
    end,
  },
  cast = {
    target = "enemy",
    filter = { type = "refinery" },
    range = 2,
    auto = function(self)
      return self.unit:nearby(60, { type = "refinery" })
    end,
    run = function(self, cast)
      local loot = math.floor(math.max(cast.target.house.credits, 0) * self.params.percent / 100)
      cast.target.house:add_credits(-loot)
      self.house:add_credits(loot)
      world.show_label(cast.target, loot .. " stolen", { color = "gold", ticks = seconds(3) })
      self.unit:remove()
    end,
  },
})

grant("spy", { to = "spy" })
