-- Staging and measuring for the tests of td and ra. Distances here are in leptons, 256 to a cell.
local field = {}

--- Spawns a unit of the house "blue" well clear of all others, unless `options` says otherwise.
function field.spawn(t, type, options)
  options = options or {}
  local earlier = #t:events("unit_created")
  options.house = options.house or "blue"
  if not options.inside then
    options.at = options.at or { 30.5 + 50 * (earlier % 20), 30.5 + 50 * math.floor(earlier / 20) }
  end
  return t:spawn(type, options)
end

--- Spawns a unit of the house "red" that many leptons east of another.
function field.beside(t, unit, leptons, type, options)
  options = options or {}
  options.house = options.house or "red"
  options.at = { unit.x + leptons / 256, unit.y }
  return t:spawn(type, options)
end

--- The events of this name whose fields have these values.
function field.events(t, name, wanted)
  local found = {}
  for _, event in ipairs(t:events(name)) do
    local matches = true
    for key, value in pairs(wanted) do
      matches = matches and event[key] == value
    end
    if matches then table.insert(found, event) end
  end
  return found
end

--- The sum of one field over a list of events.
function field.total(events, key)
  local sum = 0
  for _, event in ipairs(events) do
    sum = sum + event[key]
  end
  return sum
end

--- Runs until `done()` holds, and returns the ticks that took.
function field.ticks_until(t, done, limit)
  for ticks = 0, limit or 1000 do
    if done() then return ticks end
    t:run(1)
  end
  error("it never happened", 2)
end

--- Fires one shot and waits for it to land. Returns the hit.
function field.shoot(t, attacker, victim, weapon)
  local wanted = { attacker = attacker, victim = victim }
  local earlier = #field.events(t, "damage_dealt", wanted)
  attacker:fire(victim, { weapon = weapon })
  field.ticks_until(t, function()
    return #field.events(t, "damage_dealt", wanted) > earlier
  end)
  return field.events(t, "damage_dealt", wanted)[earlier + 1]
end

--- A new unit of this rank shoots a new enemy two cells away. Returns the hit.
function field.duel(t, type, rank, victim_type, victim_options)
  local attacker = field.spawn(t, type, { rank = rank })
  return field.shoot(
    t,
    attacker,
    field.beside(t, attacker, 512, victim_type, victim_options),
    attacker.primary
  )
end

--- An enemy a cell and a half away that cannot be harmed, so that shooting at it promotes nobody.
function field.dummy(t, unit, type)
  local dummy = field.beside(t, unit, 384, type or "mcv")
  dummy:add_status("invulnerable")
  return dummy
end

--- Orders an attack and waits for that many shots. Returns them.
function field.shots(t, unit, target, count)
  unit:attack(target)
  field.ticks_until(t, function()
    return #field.events(t, "weapon_fired", { unit = unit }) >= count
  end)
  return field.events(t, "weapon_fired", { unit = unit })
end

--- The ticks of a list of events, counted from the first.
function field.rhythm(events)
  local ticks = {}
  for index, event in ipairs(events) do
    ticks[index] = event.tick - events[1].tick
  end
  return ticks
end

--- What `measure(rank)` gives for each of the ranks, by default 0 to 3.
function field.by_rank(measure, ranks)
  local results = {}
  for index, rank in ipairs(ranks or { 0, 1, 2, 3 }) do
    results[index] = measure(rank)
  end
  return results
end

--- Waits until it is fully cloaked, and returns it.
function field.hidden(t, unit)
  field.ticks_until(t, function()
    return unit:has_status("hidden")
  end)
  return unit
end

--- Waits until it starts to cloak, and returns that tick.
function field.starts_cloaking(t, unit)
  field.ticks_until(t, function()
    return unit:has_status("cloaking")
  end)
  return world.tick
end

function field.cloak_level(unit)
  return unit:bonus("std.stealth").state.level
end

--- Speed in leptons a tick.
function field.speed(unit)
  return unit:stat("speed") * 256 / 15
end

--- Spawns an aircraft docked at a new structure of its own house.
function field.docked(t, type, options)
  local dock = field.spawn(t, world.data.units[type].docks[1])
  options.at = { dock.x, dock.y }
  local aircraft = field.spawn(t, type, options)
  aircraft:dock(dock)
  return aircraft
end

--- The ticks until a unit's ammo is full.
function field.refill(t, unit)
  return field.ticks_until(t, function()
    return unit.ammo == unit.max_ammo
  end)
end

--- The hit points that one bonus has restored to a unit so far.
function field.healed(t, unit, bonus)
  return field.total(field.events(t, "unit_healed", { unit = unit, cause = bonus }), "restored")
end

--- The damage at the centre of the death blast of a new unit of this rank.
function field.death_blast(t, type, rank)
  local unit = field.spawn(t, type, { rank = rank })
  local bystander = field.beside(t, unit, 0, "mcv")
  unit:destroy()
  return field.events(t, "damage_dealt", { victim = bystander, cause = "explosion" })[1].amount
end

--- Drives a unit across an enemy that stands its ground two cells away. Returns that enemy.
function field.drive_over(t, unit, type, options)
  options = options or {}
  options.hold_fire = true
  local victim = field.beside(t, unit, 512, type, options)
  unit:move_to(unit.x + 4, unit.y)
  t:run(120)
  return victim
end

--- The shots that a new aircraft of this rank gets from one load.
function field.shots_per_load(t, type, rank)
  local aircraft = field.spawn(t, type, { rank = rank })
  aircraft:attack(field.dummy(t, aircraft))
  t:run(600)
  return #field.events(t, "weapon_fired", { unit = aircraft })
end

--- How long a new submarine of this rank stays up, once it has surfaced with nothing to shoot at.
function field.dive_delay(t, type, rank)
  local submarine = field.hidden(t, field.spawn(t, type, { rank = rank }))
  submarine:add_status("revealed", 1)
  field.ticks_until(t, function()
    return field.cloak_level(submarine) == 0
  end)
  local surfaced = world.tick
  return field.starts_cloaking(t, submarine) - surfaced
end

--- How many of five passengers live through the chronoshift of a new transport of this rank.
function field.chronoshift_survivors(t, type, rank)
  local transport = field.spawn(t, type, { rank = rank })
  for _ = 1, 5 do
    field.spawn(t, "e1", { inside = transport })
  end
  transport:chronoshift(transport.x, transport.y + 10)
  return #transport:passengers()
end

return field
