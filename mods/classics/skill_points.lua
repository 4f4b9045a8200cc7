meter("skill_points", { start = 0 })

bonus("skill_points", {
  summary = "Earns a skill point with each rank",
  stats = { max_skill_points = { base = 12 } },
  on = {
    rank_reached = function(self)
      self.unit:add_meter("skill_points", 1)
    end,
  },
})
grant("skill_points", { to = "hero" })

for skill, stat in pairs({ might = "firepower", haste = "fire_rate", vigour = "max_hp", reach = "range" }) do
  bonus(
    skill,
    { summary = "+10% `" .. stat .. "` for each level", stacks = 3, stats = { [stat] = { percent = 10 } } }
  )
  bonus("learn_" .. skill, {
    summary = "Learns the next level of " .. skill,
    cast = {
      cost = { skill_points = 1 },
      auto = function()
        return true
      end,
      run = function(self, cast)
        if self.unit:stacks(skill) == 3 then return cast:cancel() end
        self.unit:add_bonus(skill)
      end,
    },
  })
  grant("learn_" .. skill, { to = "hero" })
end
