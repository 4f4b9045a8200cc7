bonus("free_repair", {
  summary = "Is repaired for nothing while docked",
  params = { hp = 2, period = 28 },
  every = "period",
  aligned = true,
  tick = function(self)
    if self.unit.docked_at then self.unit:heal(self.params.hp) end
  end,
})
