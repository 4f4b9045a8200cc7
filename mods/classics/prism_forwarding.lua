bonus("prism_forwarding", {
  summary = "Each idle tower nearby adds its light to the shot",
  params = { cells = 8, percent = 150 },
  before = {
    damage_dealt = function(self, hit)
      local own = hit.amount
      for _, tower in ipairs(self.unit:nearby(self.params.cells, { type = self.unit.type, side = "own" })) do
        if tower.idle and tower.ready_in == 0 and not tower:has_status("disarmed") then
          hit.amount = hit.amount + own * self.params.percent / 100
          tower:set_wait()
          world.show_beam(tower, self.unit, { color = "white", ticks = 6 })
        end
      end
    end,
  },
})

grant("prism_forwarding", { to = "prism_tower" })
