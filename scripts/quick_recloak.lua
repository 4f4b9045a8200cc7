local cloak = require("lib.cloak")

bonus("quick_recloak", {
  summary = "With no target in range, its `stealth` need not sit out the weapon's whole wait",
  params = { percent = 50 }, -- of the wait
  on = {
    weapon_fired = function(self, shot)
      if not shot.last or shot.cause ~= "weapon" then return end
      self:after(math.max(1, shot.delay * self.params.percent / 100), "look", world.tick + shot.delay)
    end,
  },
  timers = {
    look = function(self, wait_ends)
      if not cloak.target_in_range(self.unit) then
        self:emit("hide_now", { unit = self.unit })
      elseif world.tick + 1 < wait_ends then
        self:after(1, "look", wait_ends)
      end
    end,
  },
})
