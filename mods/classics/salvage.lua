meter("loot")

bonus("crate", { summary = "Holds loot for one taker", stats = { max_loot = { base = 1 } } })
bonus(
  "salvaged",
  { summary = "Hits harder for each crate", stacks = 2, stats = { firepower = { percent = 25 } } }
)

bonus("salvage", {
  summary = "Its kills drop crates, which it picks up by driving over them",
  on = {
    kill = function(self, death)
      world.spawn("crate", self.house, death.unit.x, death.unit.y)
    end,
    cell_entered = function(self)
      local crate = self.unit:nearby(1.5, { type = "crate" })[1]
      if crate and crate:meter("loot") > 0 and self.unit:stacks("salvaged") < 2 then
        crate:add_meter("loot", -1)
        crate:remove()
        self.unit:add_bonus("salvaged")
      end
    end,
  },
})

grant("crate", { to = "crate" })
grant("salvage", { to = "scavenger" })
