bonus("lethal_bite", {
  summary = "Kills the soldier it attacks, however tough",
  priority = 1, -- after whatever would soften the hit
  before = {
    damage_dealt = function(_, hit)
      local victim = hit.victim
      if victim == hit.target and victim.type.kind == "infantry" then
        hit.amount = math.ceil(victim.hp * 100 / math.max(1, victim:stat("vulnerability")))
        hit.warhead = nil
      end
    end,
  },
})
