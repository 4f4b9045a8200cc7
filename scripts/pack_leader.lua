---@param self Bonus
local function call_the_pack(self)
  local leader = self.unit
  if not leader.target then return end
  for _, follower in ipairs(leader:nearby(self.params.cells, { type = leader.type.id, side = "own" })) do
    if not follower.target then follower:attack(leader.target) end
  end
  self:after(self.params.period, "call_again")
end

bonus("pack_leader", {
  summary = "Others of its type that have no target join its attacks",
  params = { cells = 10, period = 45 },
  on = { target_changed = call_the_pack },
  timers = { call_again = call_the_pack },
})
