---@param self Bonus
---@return Unit[]
local function underground(self)
  local all = {}
  for _, tunnel in ipairs(self.house:units({ type = "tunnel" })) do
    for _, unit in ipairs(tunnel:passengers()) do
      table.insert(all, unit)
    end
  end
  return all
end

bonus("tunnel", {
  summary = "All of a house's tunnels share their seats, and the cast brings everyone out at this one",
  params = { seats = 10 },
  before = {
    passenger_entered = function(self, entry)
      if #underground(self) >= self.params.seats then entry:cancel() end
    end,
  },
  cast = {
    run = function(self)
      for _, unit in ipairs(underground(self)) do
        unit:put_inside(self.unit)
        unit:put_at()
      end
    end,
  },
})

grant("tunnel", { to = "tunnel" })
