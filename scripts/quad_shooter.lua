bonus("quad_shooter", {
  summary = "Fires two pairs in a row",
  params = { shots = 4, pause = 3 }, -- `pause` is the extra ticks between pairs
  stats = { burst = { base = "shots" } },
  before = {
    weapon_fired = function(self, shot)
      if shot.shot % 2 == 0 and not shot.last then shot.delay = shot.delay + self.params.pause end
    end,
  },
})
