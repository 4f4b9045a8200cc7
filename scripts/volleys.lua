bonus("volleys", {
  summary = "Fires a rack of missiles in volleys, the last with whatever is left",
  params = { missiles = 2, volley = 2 }, -- `volley` is the burst it has without this bonus
  state = { fired = 0 },
  stats = function(self)
    local left = math.max(1, self.params.missiles - self.state.fired)
    return { burst = { add = math.min(0, left - self.params.volley) } }
  end,
  on = {
    weapon_fired = function(self, shot)
      if not shot.last or shot.extra then return end
      local fired = self.state.fired + shot.shot
      self.state.fired = fired < self.params.missiles and fired or 0
    end,
  },
})
