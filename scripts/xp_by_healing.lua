local worth = require("lib.worth")

rule("xp_by_healing", {
  summary = "Healing a friend earns the share of its cost that was restored",
  on = {
    unit_healed = function(_, cure)
      local earner = cure.cause == "weapon" and cure.healer -- what a bonus heals earns nothing
      if earner and earner ~= cure.unit and not earner:is_enemy(cure.unit) then
        earner:add_xp(worth(cure.unit, cure.restored))
      end
    end,
  },
})
