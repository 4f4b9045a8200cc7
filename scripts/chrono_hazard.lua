rule("chrono_hazard", {
  summary = "A chronoshift kills the passengers",
  priority = -1, -- so that a transport's own bonuses have the last word
  before = {
    passenger_endangered = function(_, danger)
      if danger.cause == "chronoshift" then danger.survives = false end
    end,
  },
})
