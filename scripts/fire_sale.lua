local base = require("lib.base")

---The oldest structure that would keep the house in the game, unless an unsellable one does so already.
---@param structures Unit[]
---@return Unit?
local function keeper(structures)
  local oldest
  for _, structure in ipairs(structures) do
    local tags = structure.type.tags
    if not structure:has_status("c4") then
      if tags.unsellable and not tags.firestorm_wall then return nil end
      if not tags.unsellable and not base.is_vehicle_like(structure) then oldest = oldest or structure end
    end
  end
  return oldest
end

rule("fire_sale", {
  summary = "A fire sale spares one structure if the house's army can fight on",
  params = { keep_threshold = 8, structure_weight = 2 },
  before = {
    fire_sale = function(self, sale)
      local threshold = self.params.keep_threshold
      local may_spare = world.short_game and not base.in_campaign(sale.house) and threshold > 0
      local fights_on = base.strength(sale.house, self.params.structure_weight) >= threshold
      local spared = may_spare and fights_on and keeper(sale.units)

      local sold = {}
      for _, structure in ipairs(sale.units) do
        if structure ~= spared and not structure:has_status("c4") then
          if not structure.type.tags.unsellable then
            table.insert(sold, structure)
          elseif structure.type.tags.firestorm_wall then
            structure:remove()
          end
        end
      end
      sale.units = sold
    end,
  },
})
