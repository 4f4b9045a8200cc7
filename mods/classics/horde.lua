bonus("fervour", { summary = "Fires faster", stats = { fire_rate = { percent = 25 } } })

bonus("horde", {
  summary = "Has fervour while enough of its type stand together",
  params = { size = 5, cells = 5 },
  every = seconds(1),
  tick = function(self)
    local others = self.unit:nearby(self.params.cells, { type = self.unit.type, side = "own" })
    if #others + 1 >= self.params.size then self.unit:add_bonus("fervour", nil, seconds(1) + 1) end
  end,
})

grant("horde", { to = "conscript" })
