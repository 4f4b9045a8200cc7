local cast_weapon = require("lib.cast_weapon")

bonus("controlled", {
  summary = "Fights for whoever controls its mind, and goes home afterwards",
  tags = "mind_control",
  immune = "mind_control",
  on = {
    gained = function(self)
      self.state.home = self.house
      self.unit:set_house(self.source.house)
    end,
    lost = function(self)
      self.unit:set_house(self.state.home)
    end,
  },
})

---@param self Bonus
local function has_room(self)
  return #self.borrowers < self.params.victims
end

---The first step of `overload` that covers its victims, or else the last.
---@param self Bonus
---@return { victims: integer, damage: integer, period: integer }?
local function strain(self)
  local steps, victims = self.params.overload, #self.borrowers
  for number, step in ipairs(steps) do
    if victims <= step.victims or number == #steps then return step end
  end
end

bonus("mind_control", {
  summary = "Takes over an enemy for as long as it lives. At its limit of `victims`, a new one frees another",
  tags = "mind_control",
  params = {
    range = 7,
    cooldown = seconds(1),
    victims = 1,
    weapons = {}, -- whose shots it replaces
    overload = {}, -- steps of { victims, damage, period }: what holding up to so many does to it
  },
  before = cast_weapon.before(has_room),
  cast = {
    target = "enemy",
    range = "range",
    cooldown = "cooldown",
    autocast = true,
    auto = function(self)
      return has_room(self) and cast_weapon.targets(self, 3 * self.params.range)
    end,
    run = function(self, cast)
      local victims = self.borrowers
      if victims[1] and #victims >= self.params.victims then victims[1]:remove_bonus("controlled") end
      cast.target:add_bonus("controlled")
      world.show_beam(self.unit, cast.target, { color = "violet" })
      local step = not victims[1] and strain(self)
      if step then self:after(step.period, "overload") end
    end,
  },
  timers = {
    overload = function(self)
      local step = self.borrowers[1] and strain(self)
      if not step then return end
      if step.damage > 0 then world.damage(self.unit, { amount = step.damage }) end
      self:after(step.period, "overload")
    end,
  },
})

bonus("mind_proof", { summary = "Its mind cannot be controlled", immune = "mind_control" })
