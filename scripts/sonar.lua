---@param self Bonus
local function pulse(self)
  local unit, params = self.unit, self.params
  for _, submarine in ipairs(unit:nearby(params.cells, { side = "enemy", tag = params.tag })) do
    if unit:distance_to(submarine) < params.cells then submarine:add_status("revealed", params.duration) end
  end
end

bonus("sonar", {
  summary = "A regular pulse forces enemy submarines to the surface",
  params = { cells = 10.5, period = seconds(30), duration = seconds(15), tag = "submarine" },
  on = { gained = pulse },
  every = "period",
  tick = pulse,
})
