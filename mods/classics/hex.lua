bonus("hexed", {
  summary = "Is a sheep for now",
  lasting = true,
  tags = "magic",
  statuses = "silenced",
  on = {
    gained = function(self)
      self.state.was = self.unit.type
      self.unit:replace_with("sheep", { keep_xp = true })
    end,
    lost = function(self)
      self.unit:replace_with(self.state.was, { keep_xp = true })
    end,
  },
})

bonus("hex", {
  summary = "Turns an enemy into a sheep for a time",
  tags = "magic",
  params = { lasts = seconds(3) },
  cast = {
    target = "enemy",
    filter = { kind = { "infantry", "vehicle" } },
    range = 6,
    cooldown = seconds(7),
    auto = function(self)
      return self.unit:nearby(6, { side = "enemy" })
    end,
    run = function(self, cast)
      cast.target:add_bonus("hexed", nil, self.params.lasts)
    end,
  },
})

grant("hex", { to = "witch" })
