bonus("seen_by_dogs", {
  summary = "Cannot stay hidden while an enemy dog is near",
  params = { cells = 7, tag = "canine", period = 1 },
  every = "period",
  tick = function(self)
    local params = self.params
    if #self.unit:nearby(params.cells, { side = "enemy", tag = params.tag }) > 0 then
      self.unit:add_status("revealed", params.period + 1)
    end
  end,
})
