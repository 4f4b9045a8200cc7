-- Bonuses that tests lend to a unit, to reach what only a script can.

bonus("modified", {
  params = { stat = "speed", scale = 1, add = 0 },
  stats = function(self)
    return { [self.params.stat] = { add = self.params.add, scale = self.params.scale } }
  end,
})

--- Sets one field of one event, or with no field cancels the event.
---@param self table
---@param event table
local function amend(self, event)
  if self.params.field then
    event[self.params.field] = self.params.value
  else
    event:cancel()
  end
end

for _, name in ipairs({
  "weapon_fired",
  "damage_taken",
  "mine_laid",
  "hp_lost",
  "passenger_endangered",
  "sale_started",
  "structure_sold",
  "unit_exploding",
  "unit_shifted",
}) do
  bonus("amend_" .. name, { params = { field = false, value = false }, before = { [name] = amend } })
end

bonus("heavy_rounds", {
  params = { times = 3 },
  before = {
    damage_dealt = function(self, hit)
      if self.unit:is_enemy(hit.victim) then hit.amount = hit.amount * self.params.times end
    end,
  },
})

bonus("burning_rounds", {
  on = {
    damage_dealt = function(self, hit)
      world.damage(hit.victim, { amount = 7 })
      self.unit:heal(hit.lost)
    end,
  },
})

bonus("nimble", {
  on = {
    crusher_approaching = function(self, threat)
      self.unit:scatter(threat.crusher)
    end,
  },
})

bonus("nurse", {
  every = 1,
  tick = function(self)
    self.unit:nearby(3)[1]:heal(5)
  end,
  before = {
    heal_given = function(_, cure)
      cure.amount = cure.amount * 2
    end,
  },
})

bonus("slow_cast", { cast = { target = "enemy", range = 5, time = 30, run = function() end } })
