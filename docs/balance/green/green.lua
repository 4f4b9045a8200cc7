rule("green", {
  summary = "The house blue earns no experience",
  before = {
    xp_gained = function(_, award)
      if award.unit.house.name == "blue" then award:cancel() end
    end,
  },
})
enable("green")
