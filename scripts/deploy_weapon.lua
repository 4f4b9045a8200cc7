local aim = require("lib.aim")

---@param self Bonus
local function pack_up(self)
  self.state.deployed = false
end

bonus("deploy_weapon", {
  summary = "Deploys where it stands, to carry another loadout, and packs up to move",
  params = {
    -- How many loadouts it moves on by: on the move, deployed, and inside a transport.
    packed = 0,
    deployed = 1,
    riding = 0,
    to_fire = false, -- whether it is unarmed on the move
    weapon = "", -- the computer deploys while this has a target
    cooldown = seconds(1),
  },
  state = { deployed = false, riding = false },
  stats = function(self)
    local state = self.state
    return {
      loadout = { add = state.riding and "riding" or state.deployed and "deployed" or "packed" },
      speed = state.deployed and { scale = 0 } or nil,
      fire_rate = self.params.to_fire and not (state.deployed or state.riding) and { scale = 0 } or nil,
    }
  end,
  on = {
    order_given = function(self, order)
      local weapon, target = self.params.weapon, order.target
      local stays = target
        and weapon ~= ""
        and aim.suits(weapon, target)
        and self.unit:distance_to(target) <= self.unit:stat("range", weapon)
      if not stays then pack_up(self) end
    end,
    unit_entered = function(self)
      pack_up(self)
      self.state.riding = true
    end,
    unit_exited = function(self)
      self.state.riding = false
    end,
  },
  cast = {
    cooldown = "cooldown",
    auto = function(self)
      local unit = self.unit
      if not unit.on_map then return false end
      if not self.state.deployed then return not unit.order and aim.finds(unit, self.params.weapon) end
      return not unit.in_range and not aim.finds(unit, self.params.weapon)
    end,
    run = function(self, cast)
      if not self.unit.on_map then return cast:cancel() end
      self.state.deployed = not self.state.deployed
      if self.state.deployed and self.unit.order ~= "attack" then self.unit:stop() end
    end,
  },
})
