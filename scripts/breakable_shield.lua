meter("shield")

---@param self Bonus
local function break_down(self)
  self.state.healing = false
  self:cancel("heal")
  if self.params.respawn > 0 then self:after(self.params.respawn_time, "respawn") end
end

---@param self Bonus
---@param delay integer
local function heal_later(self, delay)
  self.state.healing = self.params.heal ~= 0
  if self.state.healing then self:after(delay + self.params.period, "heal") end
end

bonus("breakable_shield", {
  summary = "Soaks up `hp` of damage after armour. It heals in steps while it holds, and once broken can only `respawn`",
  params = {
    hp = 100,
    missing = 0, -- of those, at the start
    absorb = 1, -- the share of a hit that the shield takes
    pass = 0, -- the share that the unit takes all the same
    most = 0, -- the most that a hit takes off the shield; 0 for no limit
    spills = true, -- whether the rest of the hit that breaks it reaches the unit
    heal = 0, -- points each `period`; below 0 it drains
    period = seconds(1),
    restarts = true, -- whether a hit starts the period afresh, after `calm`
    calm = 0,
    respawn = 0, -- the points that it comes back with
    respawn_time = seconds(10),
  },
  state = { healing = false },
  stats = { max_shield = { base = "hp" } },
  on = {
    gained = function(self)
      local params = self.params
      self.unit:add_meter("shield", -params.missing)
      if params.missing >= params.hp then return break_down(self) end
      if params.missing > 0 or params.heal < 0 then heal_later(self, 0) end
    end,
  },
  before = {
    hp_lost = function(self, hit)
      local params, left = self.params, math.floor(self.unit:meter("shield"))
      if left <= 0 then return end
      local absorbed = math.floor(hit.amount * params.absorb)
      local taken = params.most > 0 and math.min(absorbed, params.most) or absorbed
      local spilt = params.spills and taken >= left and absorbed - left or 0
      hit.amount = math.floor(hit.amount * params.pass) + spilt
      self.unit:add_meter("shield", -taken)
      if taken >= left then return break_down(self) end
      if taken > 0 and params.restarts then return heal_later(self, params.calm) end
      if not self.state.healing then heal_later(self, 0) end
    end,
  },
  timers = {
    heal = function(self)
      local level = self.unit:meter("shield") + self.params.heal
      self.unit:add_meter("shield", self.params.heal)
      if level <= 0 then return break_down(self) end
      self.state.healing = false
      if level < self.params.hp then heal_later(self, 0) end
    end,
    respawn = function(self)
      self.unit:add_meter("shield", self.params.respawn)
      heal_later(self, 0)
    end,
  },
})
