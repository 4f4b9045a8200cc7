local percent = require("lib.percent")

bonus("death_blast", {
  summary = "Explodes when it dies",
  params = {
    amount = 50,
    warhead = false, -- a warhead's id; with none the blast ignores armour
    radius = false, -- cells; the warhead's splash if not given
    less_per_rank = 0, -- percent
    credit_killer = true,
  },
  on = {
    unit_destroyed = function(self, death)
      local unit, params = self.unit, self.params
      if unit.transport then return end
      world.blast(unit.x, unit.y, {
        amount = percent(params.amount, math.max(0, 100 - unit.rank * params.less_per_rank)),
        warhead = params.warhead or nil,
        radius = params.radius or nil,
        attacker = params.credit_killer and death.killer or nil,
      })
    end,
  },
})
