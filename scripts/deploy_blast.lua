local aim = require("lib.aim")

bonus("deploy_blast", {
  summary = "Sets off a `weapon` where it stands, which harms all within `radius` but itself",
  params = {
    weapon = "",
    radius = 3,
    cooldown = seconds(10),
    loadout = 0, -- how many loadouts on it finds one without that weapon
  },
  stats = { loadout = { add = "loadout" } },
  before = {
    weapon_fired = function(self, shot)
      if shot.weapon ~= self.params.weapon then return end
      shot:cancel()
      if self.unit.order == "attack" and self.unit:can_cast(self.name) then self.unit:cast(self.name) end
    end,
    damage_taken = function(self, hit)
      if hit.attacker == self.unit and hit.cause == self.name then hit:cancel() end
    end,
  },
  cast = {
    cooldown = "cooldown",
    auto = function(self)
      local unit, params = self.unit, self.params
      if not unit.on_map or not aim.finds(unit, params.weapon, params.radius) then return false end
      for _, friend in ipairs(unit:nearby(params.radius, { side = "ally" })) do
        if aim.suits(params.weapon, friend) then return false end
      end
      return true
    end,
    run = function(self, cast)
      local unit, weapon = self.unit, world.data.weapons[self.params.weapon]
      if not weapon or not unit.on_map then return cast:cancel() end
      world.blast(unit.x, unit.y, {
        amount = math.floor(weapon.damage * unit:stat("firepower") / 100),
        warhead = weapon.warhead,
        radius = self.params.radius,
        attacker = unit,
      })
      world.show_ring(unit, self.params.radius, { color = "violet" })
    end,
  },
})
