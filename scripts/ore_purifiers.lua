local base = require("lib.base")

rule("ore_purifiers", {
  summary = "Each ore purifier adds a share to its owner's ore income",
  params = { percent = 25, virtual = { easy = 0, medium = 2, hard = 4 } },
  before = {
    ore_delivered = function(self, ore)
      local purifiers = #base.working(ore.house, "ore_purifier")
      if ore.house.computer and not base.in_campaign(ore.house) then
        local difficulty = ore.house.props.difficulty or "medium"
        purifiers = purifiers + assert(self.params.virtual[difficulty], "unknown difficulty " .. difficulty)
      end
      ore.credits = ore.credits * (100 + self.params.percent * purifiers) / 100
    end,
  },
})
