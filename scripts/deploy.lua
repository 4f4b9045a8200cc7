local aim = require("lib.aim")

bonus("deploy", {
  summary = "Turns `into` another type, such as a vehicle into a structure or back, with its health and rank",
  params = {
    into = "",
    cooldown = seconds(1),
    at_once = false, -- whether the computer deploys it wherever it stands
    weapon = "", -- the structure's: the computer deploys while this has a target, and packs up afterwards
    to_fire = false, -- whether it deploys in place of firing
  },
  before = {
    weapon_fired = function(self, shot)
      if not self.params.to_fire then return end
      shot:cancel()
      if self.unit:can_cast(self.name) then self.unit:cast(self.name) end
    end,
  },
  cast = {
    cooldown = "cooldown",
    auto = function(self)
      local unit, weapon = self.unit, self.params.weapon
      if unit.order or not unit.on_map then return false end
      if unit.type.kind ~= "structure" then return self.params.at_once or aim.finds(unit, weapon) end
      return weapon ~= "" and unit.stance == "hunt" and not unit.in_range and not aim.finds(unit, weapon)
    end,
    run = function(self, cast)
      if self.params.into == "" or not self.unit.on_map then return cast:cancel() end
      self.unit:stop()
      self.unit:replace_with(self.params.into, { keep_xp = true })
    end,
  },
})
