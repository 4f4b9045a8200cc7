local base = require("lib.base")

rule("cloning_vats", {
  summary = "Each cloning vat makes a free copy of every soldier its owner trains",
  on = {
    unit_built = function(_, built)
      local soldier = built.unit
      if soldier.type.kind ~= "infantry" then return end
      for _, vat in ipairs(base.working(built.house, "cloning_vat")) do
        local spot = world.free_spot(soldier.type, vat.x, vat.y) or soldier
        world.spawn(soldier.type, built.house, spot.x, spot.y)
      end
    end,
  },
})
