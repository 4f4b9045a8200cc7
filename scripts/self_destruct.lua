bonus("self_destruct", {
  summary = "Firing its weapon destroys it",
  on = {
    weapon_fired = function(self, shot)
      if shot.last and not shot.extra then self.unit:destroy() end
    end,
  },
})
