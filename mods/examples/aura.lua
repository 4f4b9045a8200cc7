-- An aura is two bonuses: the effect, and one that keeps lending it to whoever is near.

bonus("inspired", {
  summary = "Fires faster",
  params = { percent = 20 },
  stats = { fire_rate = { percent = "percent" } },
})

bonus("aura", {
  summary = "Inspires the friendly infantry around it",
  params = { cells = 4, period = seconds(1) },
  every = "period",
  tick = function(self)
    for _, soldier in ipairs(self.unit:nearby(self.params.cells, { kind = "infantry", side = "ally" })) do
      -- The loan outlasts the period, so it lapses only when the soldier leaves or the lender dies.
      soldier:add_bonus("inspired", nil, self.params.period + 1)
    end
  end,
})

grant("aura", { to = "rmbo" })
