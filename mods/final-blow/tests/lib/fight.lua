local fight = {}

function fight.spawn(t, type, options)
  options = options or {}
  options.house = options.house or "blue"
  options.at = options.at or { 10, 10 }
  return t:spawn(type, options)
end

function fight.enemy(t, type, rank)
  return t:spawn(type, { house = "red", at = { 12, 10 }, rank = rank })
end

function fight.kill(killer, victim)
  world.damage(victim, { amount = 100000, attacker = killer })
end

return fight
