---@param self Bonus
---@return Unit[]
local function members(self)
  local leader = self.unit.parent or self.unit
  return { leader, unpack(leader:children()) }
end

bonus("squad", {
  summary = "Shares its XP and its orders with the rest of its squad",
  before = {
    xp_gained = function(self, award)
      if award.cause == self.name then return end
      local all = members(self)
      for _, man in ipairs(all) do
        man:add_xp(award.amount / #all)
      end
      award.amount = award.amount % #all
    end,
  },
  on = {
    order_given = function(self, order)
      for _, man in ipairs(order.cause ~= self.name and members(self) or {}) do
        if order.target then man:attack(order.target) end
        if order.x then man:move_to(order.x, order.y) end
      end
    end,
  },
})

---@param self Bonus
local function recruit(self)
  world.spawn("trooper", self.house, self.unit.x, self.unit.y + 1, { parent = self.unit })
end

bonus("reinforce", {
  summary = "Leads a squad, and replaces a lost man. When he falls, the next takes over",
  params = { men = 6, price = 30 },
  cast = {
    cost = { credits = "price" },
    cooldown = 1,
    auto = function()
      return true
    end,
    run = function(self, cast)
      if #members(self) >= self.params.men then return cast:cancel() end
      recruit(self)
    end,
  },
  on = {
    unit_created = function(self)
      for _ = 2, self.params.men do
        recruit(self)
      end
    end,
    unit_destroyed = function(self)
      local men = self.unit:children()
      for _, man in ipairs(men) do
        man:set_parent(man ~= men[1] and men[1] or nil)
      end
      if men[1] then men[1]:replace_with("sergeant", { keep_xp = true }) end
    end,
  },
})

grant("squad", { tag = "squad" })
grant("reinforce", { to = "sergeant" })
