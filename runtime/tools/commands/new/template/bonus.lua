-- A bonus is behaviour that lives on one unit. `.brevet/api.md` lists all that it can hear, ask and
-- order in this game, and `.brevet/std.md` the bonuses that are ready to use.
bonus("drill", {
  summary = "Earns experience as time passes",

  -- Figures to tune. A grant, another pack or `--set` can change them.
  params = { xp = 10 },

  -- What each unit remembers. It survives reloads and saves.
  state = { drills = 0 },

  every = seconds(5),
  tick = function(self)
    self.state.drills = self.state.drills + 1
    self.unit:add_xp(self.params.xp)
  end,
})

-- Defining a bonus does nothing until it is granted. Add `{ to = "TYPE" }` to keep it for one type.
grant("drill")
