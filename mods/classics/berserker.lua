---@param self Bonus
local function feel_wounds(self)
  self.state.missing = 100 - 100 * self.unit.hp / self.unit.max_hp
end

bonus("berserker", {
  summary = "Fires 1% faster for each 1% of its hit points that is missing",
  state = { missing = 0 },
  stats = function(self)
    return { fire_rate = { percent = self.state.missing } }
  end,
  on = { gained = feel_wounds, hp_lost = feel_wounds, unit_healed = feel_wounds },
})

grant("berserker", { to = "berserker" })
