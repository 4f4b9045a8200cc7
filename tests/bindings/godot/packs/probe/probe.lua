local figures = require("tools.lib.figures")

ranks(function()
  return { 10, 30 }
end)

bonus("gun", {
  summary = "Adds to each hit but one of 13, and heals by the victim's health",
  params = { extra = figures.extra },
  state = { hits = 0 },
  stats = { firepower = { percent = 50 } },
  before = {
    damage_dealt = function(self, hit)
      if hit.amount == 13 then return hit:cancel() end
      hit.amount = hit.amount + self.params.extra
    end,
  },
  on = {
    damage_dealt = function(self, hit)
      self.state.hits = self.state.hits + 1
      self.unit:heal(hit.victim.hp)
    end,
  },
})
grant("gun", { to = "tank" })

bonus("patch", {
  summary = "Heals by 1 when it is hit",
  on = {
    damage_taken = function(self)
      self.unit:heal(1)
    end,
  },
})
grant("patch", { to = "truck" })

bonus("gift", {
  summary = "Heals an enemy by 7",
  cast = {
    target = "enemy",
    range = 4,
    auto = function(self)
      return self.unit:nearby(4)
    end,
    run = function(_, cast)
      cast.target:heal(7)
    end,
  },
})
grant("gift", { to = "tank" })

bonus("flare", {
  summary = "Takes two ticks to draw a ring",
  cast = {
    target = "point",
    time = 2,
    run = function(_, cast)
      world.show_ring({ cast.x, cast.y }, 2)
    end,
  },
})
grant("flare", { to = "truck" })
