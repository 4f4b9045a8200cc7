local catalogue = require("lib.catalogue")

---@param a UnitType
---@param b UnitType
local function comes_first(a, b)
  local level_a, level_b = catalogue.tech_level(a), catalogue.tech_level(b)
  if level_a ~= level_b then return level_a < level_b end
  if a.cost ~= b.cost then return a.cost < b.cost end
  return a.index < b.index
end

rule("sidebar", {
  summary = "Offers what a house's tech level allows, by tech level and then by cost",
  before = {
    build_list = function(_, list)
      local offered = {}
      for _, type in ipairs(list.types) do
        if catalogue.within_tech(list.house, type) then table.insert(offered, type) end
      end
      table.sort(offered, comes_first)
      list.types = offered
    end,
  },
})
