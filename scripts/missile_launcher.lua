local cast_weapon = require("lib.cast_weapon")

bonus("missile", {
  summary = "Flies to a point and blows up there, for its parent's credit",
  params = { x = 0, y = 0, damage = 200, warhead = "" },
  before = {
    -- One missile does not destroy the next.
    damage_taken = function(self, hit)
      if hit.cause == self.name then hit:cancel() end
    end,
  },
  on = {
    gained = function(self)
      if self.unit.parent then self.unit:move_to(self.params.x, self.params.y) end
    end,
  },
  every = 1,
  tick = function(self)
    local unit, params = self.unit, self.params
    if unit.order or not unit.parent then return end
    local warhead = params.warhead ~= "" and params.warhead or nil
    unit:remove()
    world.blast(unit.x, unit.y, { amount = params.damage, warhead = warhead, attacker = unit.parent })
  end,
})

bonus("missile_launcher", {
  summary = "Launches `count` units of a `type` at where an enemy stands. They can be shot down on the way",
  params = {
    type = "",
    count = 1,
    range = 18,
    cooldown = seconds(20),
    damage = 200,
    warhead = "",
    weapons = {},
  },
  before = cast_weapon.before(),
  cast = {
    target = "enemy",
    range = "range",
    cooldown = "cooldown",
    autocast = true,
    auto = function(self)
      return self.params.type ~= "" and cast_weapon.targets(self, 2 * self.params.range)
    end,
    run = function(self, cast)
      local unit, params = self.unit, self.params
      if params.type == "" then return cast:cancel() end
      local flight =
        { x = cast.target.x, y = cast.target.y, damage = params.damage, warhead = params.warhead }
      for _ = 1, params.count do
        world.spawn(
          params.type,
          self.house,
          unit.x,
          unit.y,
          { parent = unit, bonuses = { missile = { with = flight } } }
        )
      end
    end,
  },
})
