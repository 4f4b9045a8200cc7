bonus("sharp", {
  summary = "Adds to every hit",
  params = { extra = 20 },
  state = { hits = 0 },
  before = {
    damage_dealt = function(self, hit)
      hit.amount = hit.amount + self.params.extra
      self.state.hits = self.state.hits + 1
      if settings.loud then print("hit", self.state.hits) end
    end,
  },
})
grant("sharp", { to = "tank" })
