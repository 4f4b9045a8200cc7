bonus("fast_reload", {
  summary = "Its ammo comes back faster, in the field or at a dock",
  params = { times = 1.5 },
  stats = { reload_rate = { scale = "times" } },
})
