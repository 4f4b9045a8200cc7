bonus("crusher", {
  summary = "Crushes the infantry it drives over",
  stats = { crusher = { base = 1 } },
})
