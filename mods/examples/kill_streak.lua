-- State, a timer, and stats that follow the state.

bonus("kill_streak", {
  summary = "Hits harder with each kill, until it goes too long without one",
  params = { percent = 10, most = 5, window = seconds(10) },
  state = { kills = 0 },
  stats = function(self)
    return { firepower = { percent = self.state.kills * self.params.percent } }
  end,
  on = {
    kill = function(self, death)
      if self.unit:is_enemy(death.unit) then
        self.state.kills = math.min(self.state.kills + 1, self.params.most)
        self:after(self.params.window, "cooled") -- starts again if it is already running
      end
    end,
  },
  timers = {
    cooled = function(self)
      self.state.kills = 0
    end,
  },
})

grant("kill_streak", { to = { "jeep", "bggy" } })
