bonus("corroded", {
  summary = "Takes more damage for each stack",
  lasting = true,
  stacks = 5,
  params = { percent = 10 },
  stats = { vulnerability = { percent = "percent" } },
})

bonus("acid", {
  summary = "Each hit corrodes its victim for a time",
  params = { lasts = seconds(10) },
  on = {
    damage_dealt = function(self, hit)
      hit.victim:add_bonus("corroded", nil, self.params.lasts)
    end,
  },
})

grant("acid", { to = "spitter" })
