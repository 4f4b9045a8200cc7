bonus("toughness", {
  summary = "Takes less damage",
  params = { percent = 20 },
  stats = function(self)
    return { vulnerability = { percent = -self.params.percent } }
  end,
})
