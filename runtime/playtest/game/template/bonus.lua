-- A bonus is behaviour that lives on one unit. Run `brevet play .` in this folder, then edit and
-- save this file: the battle goes on under the new code.
bonus("second_wind", {
  summary = "Regains health with each kill",

  -- Figures to tune. A grant, another pack or `--set` can change them.
  params = { percent = 25 },

  -- What each unit remembers. It survives reloads and saves.
  state = { kills = 0 },

  -- Handlers that run after something has happened to the unit.
  on = {
    kill = function(self)
      self.state.kills = self.state.kills + 1
      self.unit:heal(self.unit.max_hp * self.params.percent / 100)
    end,
  },
})

-- Defining a bonus does nothing until it is granted. Add `rank = 3` to keep it for veterans.
grant("second_wind", { to = "UNIT_TYPE" })
