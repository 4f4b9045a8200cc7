local RECOVERY = 5
meter("suppression", { start = 0, regen = -RECOVERY })

bonus("slowed", { summary = "Crawls", statuses = "slowed", stats = { speed = { scale = 0.5 } } })
bonus(
  "pinned",
  { summary = "Neither moves nor fires", statuses = "disarmed", stats = { speed = { scale = 0 } } }
)

bonus("suppression", {
  summary = "Being shot at slows it, and then pins it, until its nerve comes back",
  params = { a_shot = 4, levels = { slowed = 20, pinned = 60 } },
  stats = { max_suppression = { base = 100 } },
  on = {
    fired_at = function(self)
      local level = math.min(self.unit:meter("suppression") + self.params.a_shot, 100)
      self.unit:add_meter("suppression", self.params.a_shot)
      for effect, from in pairs(self.params.levels) do
        if level >= from then self.unit:add_bonus(effect, nil, seconds((level - from) / RECOVERY) + 1) end
      end
    end,
  },
})

grant("suppression", { to = "recruit" })
