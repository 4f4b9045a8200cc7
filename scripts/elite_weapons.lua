bonus("elite_weapons", {
  summary = "Carries another of its type's `loadouts`",
  params = { loadout = 1 },
  stats = { loadout = { base = "loadout" } },
})
