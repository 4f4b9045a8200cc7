local DRAIN = 40
meter("paralysis", { start = 0 })

bonus(
  "paralysed",
  { lasting = true, statuses = { "disarmed", "silenced" }, stats = { speed = { scale = 0 } } }
)

bonus("wiring", {
  summary = "Holds a charge of up to twice its hit points, and sheds those in " .. DRAIN .. " seconds",
  stats = function(self)
    local hp = self.unit.type.max_hp
    return { max_paralysis = { base = 2 * hp }, paralysis_regen = { base = -hp / DRAIN } }
  end,
})

bonus("paralyser", {
  summary = "Its hits charge a vehicle and do no harm. A charge of at least its hit points stuns it",
  before = {
    damage_dealt = function(_, hit)
      local victim, hp = hit.victim, hit.victim.type.max_hp
      local excess = math.min(victim:meter("paralysis") + hit.amount, victim:stat("max_paralysis")) - hp
      victim:add_meter("paralysis", hit.amount)
      if excess >= 0 then victim:add_bonus("paralysed", nil, seconds(DRAIN * excess / hp) + 1) end
      hit:cancel()
    end,
  },
})

grant("wiring", { kind = "vehicle" })
grant("paralyser", { to = "spider" })
