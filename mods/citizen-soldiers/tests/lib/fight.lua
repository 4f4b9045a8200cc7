local fight = {}

function fight.spawn(t, type, options)
  options = options or {}
  options.house, options.at = "blue", options.at or { 10, 10 }
  return t:spawn(type, options)
end

function fight.enemy(t, type)
  return t:spawn(type, { house = "red", at = { 11, 10 } })
end

-- Has a soldier kill so many enemies of a type. A raider is worth 100.
function fight.kills(t, soldier, count, type)
  for _ = 1, count do
    world.damage(fight.enemy(t, type or "raider"), { amount = 1000, attacker = soldier })
  end
end

function fight.standing(soldier)
  return { soldier.type.id, soldier.xp }
end

return fight
