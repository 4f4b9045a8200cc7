bonus("on_board_medic", {
  summary = "Heals the infantry it carries",
  params = { hp = 1, period = 16 },
  every = "period",
  aligned = true,
  tick = function(self)
    for _, passenger in ipairs(self.unit:passengers({ kind = "infantry" })) do
      passenger:heal(self.params.hp)
    end
  end,
})
