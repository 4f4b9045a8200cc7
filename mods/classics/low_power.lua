---@param self Bonus
local function balance(self)
  local power = 0
  for _, structure in ipairs(self.house:units({ kind = "structure" })) do
    local own = structure.type.props.power or 0
    power = power + (own > 0 and own * structure.hp / structure.max_hp or own)
  end
  if power < 0 then return self.house:add_bonus("low_power") end
  self.house:remove_bonus("low_power")
end

bonus("power_grid", {
  summary = "Sums its structures' power, of which a plant gives its share of health",
  of = "house",
  on = {
    unit_created = balance,
    unit_gone = balance,
    hp_lost = balance,
    unit_healed = balance,
    owner_changed = balance,
  },
})

bonus("low_power", { summary = "Uses more power than it makes", of = "house" })
bonus("offline", { summary = "Has no power to fire", statuses = "disarmed" })

grant("power_grid")
grant("offline", { tag = "defence", needs = "low_power" })
