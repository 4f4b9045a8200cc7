bonus("extra_speed", {
  summary = "Moves faster",
  params = { percent = 50 },
  stats = { speed = { percent = "percent" } },
})
