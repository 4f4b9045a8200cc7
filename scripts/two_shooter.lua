bonus("two_shooter", {
  summary = "Fires its shots in pairs",
  stats = { burst = { base = 2 } },
})
