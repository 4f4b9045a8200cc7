---@param self Bonus
local function choose(self)
  self.state.loadout = 0
  for _, passenger in ipairs(self.unit:passengers({ side = "ally" })) do
    self.state.loadout = self.params.loadouts[passenger.type.id] or self.state.loadout
  end
end

bonus("gunner", {
  summary = "Moves on by as many loadouts as `loadouts` gives for its passenger's type",
  params = { loadouts = {} },
  state = { loadout = 0 },
  stats = function(self)
    return { loadout = { add = self.state.loadout } }
  end,
  before = { passenger_exited = require("lib.keep_aboard") },
  on = { gained = choose, passenger_entered = choose, passenger_exited = choose },
})
