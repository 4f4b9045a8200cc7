local catalogue = require("lib.catalogue")

---@param type UnitType
---@param params table
---@return UnitType?
local function successor(type, params)
  return catalogue.named_by(type, "promotes_to", params.into[type.id])
end

---The XP that takes a unit from `type` to its successor.
---@param unit Unit
---@param type UnitType
---@param params table
---@return number
local function price(unit, type, params)
  return math.max((type.props.promotion_xp or params.xp) * unit:stat("promotion_cost") / 100, 1)
end

---The type that a unit's XP pays for, and the XP left over.
---@param unit Unit
---@param params table
---@return UnitType, number
local function earned(unit, params)
  local type, xp = unit.type, unit.xp
  repeat
    local next_type, needed = successor(type, params), price(unit, type, params)
    if not next_type or xp < needed then break end
    type, xp = next_type, xp - needed
  until not params.carry_over
  return type, xp
end

rule("promotion", {
  summary = "A unit that has earned enough XP turns into its next type",
  params = { xp = 600, into = {}, carry_over = false },
  state = { changing = {} }, -- by id: units whose replacement is still in the queue
  progress = function(self, unit)
    local next_type = successor(unit.type, self.params)
    if next_type then return { to = math.ceil(price(unit, unit.type, self.params)), next = next_type } end
  end,
  before = {
    xp_gained = function(self, award)
      local changing = self.state.changing[award.unit.id]
      -- More XP from the same blast is awarded again, behind the replacement, so the successor gets it.
      if changing then award.unit:add_xp(award.amount) end
      if changing or not successor(award.unit.type, self.params) then award:cancel() end
    end,
  },
  on = {
    xp_gained = function(self, award)
      local type, surplus = earned(award.unit, self.params)
      if surplus == award.unit.xp then return end
      self.state.changing[award.unit.id] = true
      award.unit:replace_with(type)
      if self.params.carry_over then award.unit:add_xp(surplus) end
    end,
    unit_replaced = function(self, change)
      self.state.changing[change.unit.id] = nil
    end,
    unit_destroyed = function(self, death)
      self.state.changing[death.unit.id] = nil
    end,
  },
})
