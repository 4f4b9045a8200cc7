bonus("tour_of_duty", {
  summary = "Dies after a minute, so that neither side can pile up survivors",
  every = seconds(60),
  tick = function(self)
    self.unit:destroy()
  end,
})
grant("tour_of_duty")
