local cloak = require("lib.cloak")

event("hide_now", { fields = { unit = "unit" }, heard_by = "unit" })

bonus("stealth", {
  summary = "Fades from sight until it fires, is hurt, crushes someone or passes a detector",
  params = {
    delay = 15, -- ticks in full view before it may cloak again
    patient = false, -- whether it stays in view while it has a target in range
    show_rate = 1, -- levels a tick when uncloaking, of 38
    fire_level = 0, -- the highest level at which it may fire
    shimmer_level = 19, -- what a wound or a detector drops it to; 0 uncloaks it
    notice_cells = 1.5,
    notice_chance = 100,
    crush_shimmer = false, -- the chance that crushing makes it shimmer; false uncloaks it
    falter_below = 25, -- at this percent of health, the chances each tick to start and to break off:
    falter_start = 4,
    falter_abort = 100 / 3,
  },
  state = { level = 0, step = 0, not_before = 0, passing = {} },
  every = function(self)
    return self.state.step ~= 0 and 1
  end,
  tick = cloak.advance,
  timers = { hide = cloak.hide, wait = cloak.wait },
  before = {
    weapon_fired = function(self, shot)
      cloak.show(self)
      if not shot.extra and self.state.level > self.params.fire_level then shot:cancel() end
    end,
  },
  on = {
    gained = cloak.hide,
    hide_now = cloak.hide,
    weapon_fired = function(self, shot)
      if not shot.extra then cloak.put_off(self, 1) end
    end,
    damage_taken = function(self, hit)
      if hit.lost > 0 then cloak.shimmer(self) end
    end,
    cell_entered = function(self)
      if self.state.level == cloak.FULL and cloak.noticed(self) then cloak.shimmer(self) end
    end,
    kill = function(self, death)
      if death.cause ~= "crush" then return end
      if not self.params.crush_shimmer then
        cloak.show(self)
      elseif chance(self.params.crush_shimmer) then
        cloak.shimmer(self)
      end
    end,
    status_added = function(self, change)
      if change.status == "revealed" then cloak.show(self) end
    end,
  },
})
