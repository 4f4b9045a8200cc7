local rank_of = require("lib.final_blow").rank_of

local LEAST = 0.01 -- two of the figures are divisors

bonus("veteran_abilities", {
  summary = "Has the abilities that its type lists for its rank",
  -- With `additive`, as in Tiberian Sun, 0.25 means a quarter better.
  params = { firepower = 1.1, rof = 0.6, stronger = 1.5, faster = 1.2, sight = 1, additive = false },
  stats = function(self)
    local function has(ability)
      return self.unit.rank >= (rank_of(self.unit.type, ability) or math.huge)
    end
    local function figure(ability)
      return math.max(self.params[ability] + (self.params.additive and 1 or 0), LEAST)
    end
    return {
      firepower = has("firepower") and { scale = figure("firepower") } or nil,
      fire_rate = has("rof") and { scale = self.params.additive and figure("rof") or 1 / figure("rof") }
        or nil,
      vulnerability = has("stronger") and { scale = 1 / figure("stronger") } or nil,
      speed = has("faster") and { scale = figure("faster") } or nil,
      sight = has("sight") and { scale = figure("sight") } or nil,
      crusher = has("crusher") and { base = 1 } or nil,
    }
  end,
})
