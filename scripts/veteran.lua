bonus("veteran", {
  summary = "Hits harder, fires sooner, takes less and moves faster with each rank",
  params = { firepower = 5, fire_rate = 5, toughness = 10, speed = 10, reload = 0 }, -- percent for each rank
  stats = function(self)
    local rank, each = self.unit.rank, self.params
    return {
      firepower = { percent = rank * each.firepower },
      fire_rate = { percent = rank * each.fire_rate },
      vulnerability = { percent = -rank * each.toughness },
      speed = { percent = rank * each.speed },
      reload_rate = { percent = rank * each.reload },
    }
  end,
})
