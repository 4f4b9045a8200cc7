bonus("drilled", {
  summary = "Needs less XP for a promotion",
  params = { percent = -25 },
  stats = { promotion_cost = { percent = "percent" } },
})

bonus("drillmaster", {
  summary = "Drills the citizen soldiers around it",
  params = { cells = 6, period = seconds(1) },
  every = "period",
  tick = function(self)
    for _, soldier in ipairs(self.unit:nearby(self.params.cells, { tag = "citizen", side = "own" })) do
      soldier:add_bonus("drilled", nil, self.params.period + 1)
    end
  end,
})

grant("drillmaster", { to = "general" })
