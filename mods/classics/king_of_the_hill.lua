bonus("king_of_the_hill", {
  summary = "The side that holds the ground around it alone, for long enough, wins",
  params = { cells = 4, hold = seconds(20) },
  state = { king = false, since = 0 },
  every = seconds(1),
  tick = function(self)
    local first = self.unit:nearby(self.params.cells)[1]
    local king = first
      and #self.unit:nearby(self.params.cells, { side = "enemy", of = first }) == 0
      and first.house
    if king ~= self.state.king then self.state = { king = king or false, since = world.tick } end
    local left = self.state.since + self.params.hold - world.tick
    world.show_ring(self.unit, self.params.cells, { color = "gold", ticks = seconds(1) + 1 })
    if king then
      world.show_label(self.unit, king.name .. " wins in " .. left / seconds(1), { color = "gold" })
    end
    if king and left <= 0 then king:win() end
  end,
})

grant("king_of_the_hill", { to = "hill" })
