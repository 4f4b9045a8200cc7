-- The workings of `stealth`. A cloak has a level, from 0 (visible) to FULL (hidden), which moves by
-- `step` each tick. Other bonuses can read `level`, and can follow the statuses `cloaking` and `hidden`.
local cloak = { FULL = 38 }

-- A weapon's wait follows `fire_rate`, so it is looked at again at least this often.
local GLANCE = 15

---Sets the level moving: up to hide, down to show.
---@param self Bonus
---@param step integer
local function fade(self, step)
  self.state.step = step
  self.unit:remove_status("hidden")
  if step > 0 then
    self.unit:add_status("cloaking")
  else
    self.unit:remove_status("cloaking")
  end
end

---@param self Bonus
---@return boolean
local function badly_hurt(self)
  return self.unit.hp * 100 <= self.unit.max_hp * self.params.falter_below
end

---Puts off cloaking for at least this long, and until its weapon's wait is over.
---@param self Bonus
---@param ticks integer
function cloak.put_off(self, ticks)
  self.state.not_before = math.max(self.state.not_before, world.tick + ticks)
  self:cancel("hide")
  self:after(math.max(1, self.state.not_before - world.tick), "wait")
end

---Cloaks once its weapon's wait is over.
---@param self Bonus
function cloak.wait(self)
  if self.unit.ready_in > 0 then
    self:after(math.min(self.unit.ready_in, GLANCE), "wait")
  else
    cloak.hide(self)
  end
end

---Starts to cloak a visible unit, or tries again next tick.
---@param self Bonus
function cloak.hide(self)
  if self.state.level > 0 or self.state.step ~= 0 then return end
  local busy = self.params.patient and self.unit.in_range
  local falters = badly_hurt(self) and not chance(self.params.falter_start)
  if busy or falters or self.unit:has_status("revealed") then
    self:after(1, "hide")
  else
    fade(self, 1)
  end
end

---Starts to uncloak.
---@param self Bonus
function cloak.show(self)
  if self.state.step > 0 or self.state.level == cloak.FULL then fade(self, -self.params.show_rate) end
end

---Gives it away: for a moment, or altogether if its `shimmer_level` is 0.
---@param self Bonus
function cloak.shimmer(self)
  if self.params.shimmer_level <= 0 then
    cloak.show(self)
  elseif self.state.level == cloak.FULL then
    self.state.level = self.params.shimmer_level
    fade(self, 1)
  end
end

---Moves the level on by one tick.
---@param self Bonus
function cloak.advance(self)
  local state = self.state
  state.level = math.max(0, math.min(state.level + state.step, cloak.FULL))
  if state.level == cloak.FULL then
    state.step = 0
    self.unit:remove_status("cloaking")
    self.unit:add_status("hidden")
  elseif state.level == 0 then
    state.step = 0
    cloak.put_off(self, self.params.delay)
  elseif
    state.level >= 10
    and state.level <= 18
    and badly_hurt(self)
    and chance(self.params.falter_abort)
  then
    cloak.show(self)
  end
end

---Whether an enemy detector beside it notices it. Each has one chance while the unit passes.
---@param self Bonus
---@return boolean
function cloak.noticed(self)
  local noticed, passing = false, {}
  for _, detector in ipairs(self.unit:nearby(self.params.notice_cells, { side = "enemy", tag = "detector" })) do
    if not self.state.passing[detector.id] and chance(self.params.notice_chance) then
      noticed = true
    else
      passing[detector.id] = true
    end
  end
  self.state.passing = passing
  return noticed
end

return cloak
