local sums = require("lib.sums")

-- The hits do 110, 130, 160, 200, 250 and 310, so the sixth destroys the post.
bonus("rising", {
  params = { step = 10 },
  state = { hits = 0 },
  before = {
    damage_dealt = function(self, hit)
      self.state.hits = self.state.hits + 1
      local extra = sums.up_to(self.state.hits) * self.params.step

      hit.amount = hit.amount + extra
      self.unit:add_xp(extra)
      print("hit", self.state.hits)
    end,
  },
})
grant("rising", { to = "tank" })
