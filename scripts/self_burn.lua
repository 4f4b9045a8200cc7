bonus("self_burn", {
  summary = "Burns itself whenever it is hurt, until it learns better",
  params = { hp = 5, until_rank = 1 },
  on = {
    damage_taken = function(self, hit)
      if hit.lost > 0 and hit.cause ~= self.name and self.unit.rank < self.params.until_rank then
        world.damage(self.unit, { amount = self.params.hp })
      end
    end,
  },
})
