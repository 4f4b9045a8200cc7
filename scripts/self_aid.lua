bonus("self_aid", {
  summary = "Turns its healing weapon on itself when it has nothing else to do",
  params = { period = 5 },
  every = "period",
  tick = function(self)
    local unit = self.unit
    if unit.hp < unit.max_hp and unit.idle then unit:attack(unit) end
  end,
})
