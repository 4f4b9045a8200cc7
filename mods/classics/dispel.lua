meter("mana")

bonus("dispel", {
  summary = "Strips all magic around a point, from friend and foe",
  params = { cells = 5 },
  stats = { max_mana = { base = 150 }, mana_regen = { base = 1 } },
  cast = {
    target = "point",
    range = 8,
    cost = { mana = 50 },
    auto = function(self)
      for _, ally in ipairs(self.unit:nearby(8, { side = "ally" })) do
        if ally:has_status("silenced") then return ally end
      end
    end,
    run = function(self, cast)
      for _, unit in ipairs(world.nearby(cast.x, cast.y, self.params.cells)) do
        unit:dispel({ tag = "magic" })
      end
      world.show_ring({ cast.x, cast.y }, self.params.cells, { color = "white" })
    end,
  },
})

grant("dispel", { to = "priest" })
