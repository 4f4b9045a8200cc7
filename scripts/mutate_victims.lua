---@param name string
---@return House?
local function house_named(name)
  for _, house in ipairs(world.houses()) do
    if house.name == name then return house end
  end
end

bonus("mutate_victims", {
  summary = "Infantry it kills may rise again as something else",
  params = {
    into = false, -- a type's id; the killer's own type if not given
    house = "wild", -- who owns the risen; the killer's house if the battle has none of this name
    chance = 10, -- percent
    chance_per_rank = 5,
  },
  on = {
    kill = function(self, death)
      local victim, params = death.unit, self.params
      if
        victim.type.kind == "infantry" and chance(params.chance + self.unit.rank * params.chance_per_rank)
      then
        local house = house_named(params.house) or self.unit.house
        world.spawn(params.into or self.unit.type, house, victim.x, victim.y)
      end
    end,
  },
})
