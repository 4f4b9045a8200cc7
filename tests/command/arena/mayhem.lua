-- Gives every command to random units, dead ones too, with figures both sane and absurd.

local FIGURES = { 0, 1, 2, 5, 20, 31.5, 40, 64, 300, -1, -1e18, 1e18 }
local WEAPONS = { "gun", "missile", "lob", "shell", "bandage", "mine" }
local STATS =
  { "max_hp", "speed", "range", "burst", "fire_rate", "firepower", "ammo_per_shot", "capacity", "sight" }

local function any(list)
  return list[math.random(#list)]
end

local function figure()
  return any(FIGURES)
end

local function place()
  return chance(90) and math.random(20, 40) or figure()
end

local DEEDS = {
  function(unit, other)
    unit:attack(other)
  end,
  function(unit, other)
    unit:crush(other)
  end,
  function(unit, other)
    unit:dock(other)
  end,
  function(unit, other)
    unit:enter(other)
  end,
  function(unit, other)
    unit:scatter(other)
  end,
  function(unit, other)
    unit:fire(other, { weapon = any(WEAPONS), from = other })
  end,
  function(unit, other)
    world.damage(unit, { amount = figure(), attacker = other, warhead = "plain" })
  end,
  function(unit)
    world.blast(place(), place(), { amount = 30, attacker = unit, warhead = "sloping", radius = figure() })
  end,
  function(unit)
    unit:move_to(place(), place())
  end,
  function(unit)
    unit:chronoshift(place(), place())
  end,
  function(unit)
    unit:replace_with(any(world.types()))
  end,
  function(unit)
    unit:lay_mine(any(WEAPONS))
  end,
  function(unit)
    unit[any({ "heal", "add_ammo", "add_load", "set_wait" })](unit, figure())
  end,
  function(unit)
    unit[any({ "sell", "destroy", "remove", "unload", "gather", "deliver", "stop" })](unit)
  end,
  function(unit)
    unit:set_stance(any({ "hunt", "guard", "wait", "hold" }))
  end,
  function(unit)
    unit:add_bonus("proving-ground.modified", { stat = any(STATS), scale = figure() }, 20)
  end,
  function(unit)
    unit.house:build(any(world.types()))
  end,
  function(unit)
    unit.house:add_credits(figure())
  end,
  function(unit)
    unit.house[any({ "cancel_build", "hold_build", "fire_sale" })](unit.house)
  end,
  function(unit, other)
    unit:replace_with("ferry")
    other:chronoshift(unit.x, unit.y)
    other:enter(unit)
  end,
  function(unit, other)
    if unit ~= other then unit:put_inside(other) end
  end,
  function(unit)
    unit[any({ "leave_map", "put_at", "interrupt" })](unit)
  end,
  function(unit)
    unit[any({ "put_at", "face" })](unit, place(), place())
  end,
  function(unit)
    unit:set_house(any(world.houses()))
  end,
  function(unit)
    unit:replace_with(any(world.types()), { keep_xp = true })
  end,
  function(unit, other)
    unit:cast("curse", other)
  end,
  function(unit)
    unit:add_meter("mana", figure())
    unit:add_status(any({ "fires_inside", "silenced" }), 20)
  end,
  function(unit)
    unit:dispel({ tag = "magic" })
  end,
  function(unit, other)
    if other.alive then world.spawn("crate", unit.house, place(), place(), { parent = other }) end
  end,
}

meter("mana", { max = 50, regen = 7 })
bonus("cursed", { lasting = true, stacks = 3, tags = "magic", statuses = "disarmed" })
bonus("practised", { stacks = 2, stats = { shot_sight = { add = 2 } } })
bonus("curse", {
  before = {
    shot_approaching = function(_, shot)
      if chance(20) then shot:cancel() end
    end,
    target_considered = function(_, choice)
      choice.priority = math.random(3)
    end,
    unit_dying = function(_, death)
      if chance(50) then death:cancel() end
    end,
  },
  cast = {
    target = "unit",
    range = 6,
    time = 3,
    cost = { mana = 20 },
    autocast = true,
    auto = function(self)
      return self.unit:nearby(12)
    end,
    run = function(self, cast)
      cast.target:add_bonus("cursed", nil, 12)
      self.unit:add_bonus("practised")
    end,
  },
})
grant("curse", { kind = { "infantry", "vehicle" } })

rule("mayhem", {
  state = { known = {} },
  every = 1,
  on = {
    unit_created = function(self, event)
      self.state.known[event.unit.id % 40 + 1] = event.unit
    end,
  },
  tick = function(self)
    local known = {}
    for _, unit in pairs(self.state.known) do
      known[#known + 1] = unit
    end
    world.spawn(any(world.types()), any(world.houses()), place(), place())
    for _ = 1, 6 do
      any(DEEDS)(any(known), any(known))
    end
  end,
})
enable("mayhem")
