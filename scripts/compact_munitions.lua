bonus("compact_munitions", {
  summary = "A pair of shots uses one round",
  params = { rounds_per_shot = 0.5 },
  stats = { ammo_per_shot = { scale = "rounds_per_shot" } },
})
