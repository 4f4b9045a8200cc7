-- A rule lives once in the match and hears every unit's events.

rule("bounty", {
  summary = "Pays the killer's house a share of an enemy's cost",
  params = { percent = 10 },
  on = {
    unit_destroyed = function(self, death)
      if death.killer and death.killer:is_enemy(death.unit) then
        death.killer.house:add_credits(math.max(death.unit.type.cost, 0) * self.params.percent / 100)
      end
    end,
  },
})

enable("bounty")
