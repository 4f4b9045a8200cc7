---@param self Bonus
local function review(self)
  local unit = self.unit
  if unit.moving or (unit.target and not unit.in_range) then
    unit:add_status("revealed")
  else
    unit:remove_status("revealed")
  end
end

bonus("seen_on_the_move", {
  summary = "Cannot stay hidden while it moves, or has a target out of range",
  on = { gained = review, moving_changed = review, target_changed = review, in_range_changed = review },
})
