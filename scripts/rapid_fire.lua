bonus("rapid_fire", {
  summary = "Every gap and wait between its shots is cut short",
  params = { percent = 50 },
  priority = 1, -- after whatever lengthens them
  before = {
    weapon_fired = function(self, shot)
      shot.delay = shot.delay * self.params.percent / 100
    end,
  },
})
