local cast_weapon = require("lib.cast_weapon")

bonus("being_erased", {
  summary = "Is frozen and immune, until `rate` a tick comes to `effort` times its `max_hp` and it is gone",
  tags = "erasure",
  immune = "erasure",
  params = { rate = 8, effort = 1 },
  statuses = { "invulnerable", "disarmed", "silenced" },
  stats = { speed = { scale = 0 } },
  on = {
    gained = function(self)
      local ticks = math.ceil(self.params.effort * self.unit.max_hp / math.max(self.params.rate, 1))
      self:after(ticks, "gone")
      world.show_beam(self.source, self.unit, { color = "cyan" })
    end,
    owner_changed = function(self)
      self.unit:remove_bonus(self.name)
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

---@param self Bonus
local function is_free(self)
  return #self.borrowers == 0
end

bonus("erasure", {
  summary = "Erases one enemy from time, unless it dies, is silenced or takes an order first",
  tags = "erasure",
  params = { range = 5, cooldown = 0, rate = 8, effort = 1, weapons = {} },
  before = cast_weapon.before(is_free),
  on = {
    order_given = let_go,
    owner_changed = let_go,
    status_added = function(self, added)
      if added.status == "silenced" then let_go(self) end
    end,
  },
  cast = {
    target = "enemy",
    range = "range",
    cooldown = "cooldown",
    autocast = true,
    auto = function(self)
      return is_free(self) and cast_weapon.targets(self, 4 * self.params.range)
    end,
    run = function(self, cast)
      let_go(self)
      cast.target:add_bonus("being_erased", { rate = self.params.rate, effort = self.params.effort })
    end,
  },
})

bonus("erasure_proof", { summary = "Cannot be erased", immune = "erasure" })
