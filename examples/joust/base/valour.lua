bonus("valour", {
  summary = "Strikes harder, and each blow restores a little health",
  params = { percent = 25, hp = 2 },
  stats = { lance = { percent = "percent" } },
  on = {
    damage_dealt = function(self)
      self.unit:heal(self.params.hp)
    end,
  },
})
grant("valour", { to = "knight" })
