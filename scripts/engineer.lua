local aim = require("lib.aim")

---Whether there is work for it in a structure.
---@param self Bonus
---@param structure Unit
---@param below number the percent of its health under which a friend's is repaired
local function has_work(self, structure, below)
  if self.unit:is_enemy(structure) then return structure.type.tags.capturable end
  return structure.hp * 100 < structure.max_hp * below
end

bonus("engineer", {
  summary = "Is used up to capture an enemy's `capturable` structure, or to repair a friend's in full",
  params = {
    range = 1.5,
    search = 100, -- how far the computer looks for work
    repair_below = 50, -- the percent of health under which the computer repairs
  },
  cast = {
    target = "unit",
    filter = { kind = "structure" },
    range = "range",
    auto = function(self)
      local found = {}
      for _, structure in ipairs(self.unit:nearby(self.params.search, { kind = "structure" })) do
        if has_work(self, structure, self.params.repair_below) then table.insert(found, structure) end
      end
      return aim.nearest_first(self.unit, found)
    end,
    run = function(self, cast)
      local structure = cast.target
      if not self.unit.on_map or not has_work(self, structure, 100) then return cast:cancel() end
      if self.unit:is_enemy(structure) then
        structure:set_house(self.house)
      else
        structure:heal(structure.max_hp)
      end
      self.unit:remove()
    end,
  },
})
