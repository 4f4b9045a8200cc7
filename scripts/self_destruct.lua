bonus("self_destruct", {
  summary = "Firing its weapon destroys it",
  on = {
    weapon_fired = function(self, shot)
      if shot.last and shot.cause == "weapon" then self.unit:destroy() end
    end,
  },
})
