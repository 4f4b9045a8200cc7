local catalogue = require("lib.catalogue")

---@param type Type
---@param into table<string, string>
---@return Type?
local function successor(type, into)
  return into[type.id] and world.type(into[type.id]) or catalogue.named_by(type, "promotes_to")
end

rule("promotion", {
  summary = "A unit that has earned enough XP turns into its next type",
  params = { xp = 600, into = {}, carry_over = false },
  before = {
    xp_gained = function(self, award)
      if not successor(award.unit.type, self.params.into) then award:cancel() end
    end,
  },
  on = {
    xp_gained = function(self, award)
      local unit, params = award.unit, self.params
      local type, xp = unit.type, unit.xp
      repeat
        local next_type = successor(type, params.into)
        local needed = math.max((type.props.promotion_xp or params.xp) * unit:stat("promotion_cost") / 100, 1)
        if not next_type or xp < needed then break end
        type, xp = next_type, xp - needed
      until not params.carry_over
      if xp == unit.xp then return end
      unit:replace_with(type)
      if params.carry_over then unit:add_xp(xp) end
    end,
  },
})
