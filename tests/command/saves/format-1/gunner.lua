-- Three hits of 10 end the shed. They earn 30 XP, which is rank 1, and three bounties.
ranks(function()
  return { 25 }
end)

bonus("gunner", {
  params = { bounty = 1 },
  state = { hits = 0 },
  on = {
    damage_dealt = function(self, hit)
      self.state.hits = self.state.hits + 1
      self.unit:add_xp(hit.lost)
      self.unit:add_status("proud", 15)
      self:after(15, "calm")
    end,
    kill = function(self)
      self.unit.house:add_credits(self.state.hits * self.params.bounty)
    end,
  },
  timers = {
    calm = function(self)
      self.unit:remove_status("proud")
    end,
  },
})
grant("gunner", { to = "turret" })
