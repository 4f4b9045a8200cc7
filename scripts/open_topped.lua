bonus("firing_out", {
  summary = "Shoots from inside its transport",
  params = { range = 2, firepower = 1 },
  statuses = "fires_inside",
  stats = { range = { add = "range" }, firepower = { scale = "firepower" } },
  on = {
    unit_exited = function(self)
      self.unit:remove_bonus(self.name)
    end,
  },
})

---@param self Bonus
local function open_up(self)
  for _, passenger in ipairs(self.unit:passengers({ side = "ally" })) do
    passenger:add_bonus("firing_out", { range = self.params.range, firepower = self.params.firepower })
  end
end

bonus("open_topped", {
  summary = "Its passengers fire out, with so much more `range`, and so many times their `firepower`",
  params = { range = 2, firepower = 1 },
  before = { passenger_exited = require("lib.keep_aboard") },
  on = { gained = open_up, passenger_entered = open_up },
})
