bonus("king_of_the_hill", {
  summary = "The side that holds the ground around it alone, for long enough, wins",
  params = { cells = 4, hold = seconds(20) },
  state = { king = false, held = 0 },
  every = 1,
  tick = function(self)
    local state, cells = self.state, self.params.cells
    local first = self.unit:nearby(cells)[1]
    local king = first and #self.unit:nearby(cells, { side = "enemy", of = first }) == 0 and first
    state.held = king and state.king and not king:is_enemy(state.king) and state.held + 1 or 1
    state.king = king or false
    world.show_ring(self.unit, cells, { color = "gold", ticks = 1 })
    if not king then return end
    local left = math.ceil((self.params.hold - state.held) / seconds(1))
    world.show_label(self.unit, king.house.name .. " wins in " .. left, { color = "gold", ticks = 1 })
    if left <= 0 then king.house:win() end
  end,
})

grant("king_of_the_hill", { to = "hill" })
