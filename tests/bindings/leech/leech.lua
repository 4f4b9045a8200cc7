bonus("leech", {
  summary = "Heals itself by each hit on a unit that is nearly dead",
  on = {
    damage_dealt = function(self, hit)
      local attacker, victim = self.unit, hit.victim
      local amount = hit.lost + attacker.rank
      if victim.hp * 4 <= victim.max_hp then attacker:heal(amount) end
    end,
  },
})

grant("leech")
