bonus("bulk", {
  summary = "Changes its health",
  params = { percent = 50 },
  stats = { max_hp = { percent = "percent" } },
})
