ranks(function(type)
  return { type.cost, 3 * type.cost }
end)

bonus("keen", { stats = { firepower = { percent = 50 } } })
grant("keen", { to = "tank", rank = 1 })

bonus("pulse", {
  params = { period = 30 },
  state = { beats = 0 },
  every = "period",
  tick = function(self)
    self.state.beats = self.state.beats + 1
  end,
})
grant("pulse", { to = "tank" })
