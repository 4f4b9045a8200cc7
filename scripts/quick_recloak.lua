---@param self Bonus
local function hide_if_free(self)
  if self.state.may_hide and not self.unit.in_range then self:emit("hide_now", { unit = self.unit }) end
end

bonus("quick_recloak", {
  summary = "With no target in range, its `stealth` need not sit out the weapon's whole wait",
  params = { percent = 50 }, -- of the wait
  state = { may_hide = false },
  on = {
    weapon_fired = function(self, shot)
      self.state.may_hide = false
      self:after(math.max(1, shot.wait * self.params.percent / 100), "waited")
    end,
    in_range_changed = hide_if_free,
  },
  timers = {
    waited = function(self)
      self.state.may_hide = true
      hide_if_free(self)
    end,
  },
})
