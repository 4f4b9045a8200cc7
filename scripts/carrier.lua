local cast_weapon = require("lib.cast_weapon")

---@param self Bonus
local function rearm(self)
  if self.unit.max_ammo then self.unit:add_ammo(self.unit.max_ammo) end
end

bonus("carried", {
  summary = "Goes back into its parent, and rearms there, when it has nothing to attack",
  params = { rearm = 0 },
  timers = { rearm = rearm },
  on = {
    gained = function(self)
      self.unit:set_stance("hunt")
      self.unit:put_inside(self.unit.parent)
    end,
    weapon_fired = function(self)
      if self.unit.ammo == 0 then self.unit:stop() end
    end,
    parent_gone = function(self)
      self.unit:destroy()
    end,
  },
  cast = {
    target = "ally",
    range = 1,
    autocast = true,
    auto = function(self)
      return not self.unit.order and self.unit.parent
    end,
    run = function(self, cast)
      self.unit:put_inside(cast.target)
      if self.params.rearm == 0 then return rearm(self) end
      self:after(self.params.rearm, "rearm")
    end,
  },
})

---@param self Bonus
---@param most integer
local function build(self, most)
  if self.params.type == "" then return end
  for _ = 1, math.min(most, self.params.count - #self.unit:children()) do
    world.spawn(
      self.params.type,
      self.house,
      self.unit.x,
      self.unit.y,
      { parent = self.unit, bonuses = { carried = { with = { rearm = self.params.rearm } } } }
    )
  end
end

bonus("carrier", {
  summary = "Sends out `count` craft of a `type`, which dock in it, are replaced one each `rebuild`, and die with it",
  params = { type = "", count = 8, range = 10, rebuild = seconds(10), rearm = 0, weapons = {} },
  before = cast_weapon.before(),
  every = "rebuild",
  tick = function(self)
    build(self, 1)
  end,
  cast = {
    target = "enemy",
    range = "range",
    cooldown = seconds(1),
    autocast = true,
    auto = function(self)
      return cast_weapon.targets(self, 3 * self.params.range)
    end,
    run = function(self, cast)
      for _, craft in ipairs(self.unit:children()) do
        if craft:can_target(cast.target) and not craft.order and craft.ammo ~= 0 then
          craft:put_at()
          craft:attack(cast.target)
        end
      end
    end,
  },
  on = {
    gained = function(self)
      build(self, self.params.count)
    end,
    owner_changed = function(self, change)
      for _, craft in ipairs(self.unit:children()) do
        craft:set_house(change.to)
      end
    end,
  },
})
