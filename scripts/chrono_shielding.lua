bonus("chrono_shielding", {
  summary = "Its passengers survive a chronoshift",
  before = {
    passenger_endangered = function(_, danger)
      if danger.cause == "chronoshift" then danger.survives = true end
    end,
  },
})
