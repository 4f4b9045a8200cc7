bonus("being_erased", {
  summary = "Is frozen and immune, until `rate` a tick comes to its `max_hp` and it is gone",
  tags = "erasure",
  immune = "erasure",
  params = { rate = 8 },
  statuses = { "invulnerable", "disarmed", "silenced" },
  stats = { speed = { scale = 0 } },
  on = {
    gained = function(self)
      local ticks = math.ceil(self.unit.max_hp / math.max(self.params.rate, 1))
      self:after(ticks, "gone")
      world.show_beam(self.source, self.unit, { color = "cyan" })
    end,
  },
  timers = {
    gone = function(self)
      self.unit:remove()
    end,
  },
})

---@param self Bonus
local function let_go(self)
  for _, victim in ipairs(self.borrowers) do
    victim:remove_bonus("being_erased")
  end
end

bonus("erasure", {
  summary = "Erases one enemy from time, unless it dies or takes an order first",
  tags = "erasure",
  params = { range = 5, rate = 8 },
  on = { order_given = let_go },
  cast = {
    target = "enemy",
    range = "range",
    autocast = true,
    auto = function(self)
      return #self.borrowers == 0 and self.unit:nearby(4 * self.params.range, { side = "enemy" })
    end,
    run = function(self, cast)
      let_go(self)
      cast.target:add_bonus("being_erased", { rate = self.params.rate })
    end,
  },
})

bonus("erasure_proof", { summary = "Cannot be erased", immune = "erasure" })
