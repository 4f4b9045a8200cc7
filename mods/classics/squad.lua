---The living men of its squad. Their parent is the sergeant who raised it, dead or alive.
---@param self Bonus
---@param filter Filter?
---@return Unit[]
local function members(self, filter)
  local founder = self.unit.parent or self.unit
  local men = founder:children(filter)
  if founder.alive and (not filter or founder.house == self.house) then table.insert(men, founder) end
  return men
end

---@param self Bonus
---@return Unit[]
local function comrades(self)
  return members(self, { side = "own", of = self.unit })
end

---A parent must be alive, so once the founder is dead, whoever recruits takes his place.
---@param self Bonus
local function recruit(self)
  local leader = self.unit.parent and self.unit.parent.alive and self.unit.parent or self.unit
  for _, man in ipairs(members(self)) do
    man:set_parent(man ~= leader and leader or nil)
  end
  world.spawn("trooper", self.house, self.unit.x, self.unit.y + 1, { parent = leader })
end

bonus("squad", {
  summary = "Shares its XP and its orders with the rest of its squad",
  state = { turn = 0 }, -- for the points that do not divide
  before = {
    xp_gained = function(self, award)
      if award.cause == self.name then return end
      local men = comrades(self)
      for place, man in ipairs(men) do
        man:add_xp((award.amount + (self.state.turn + place) % #men) / #men)
      end
      self.state.turn = self.state.turn + 1
      award:cancel()
    end,
  },
  on = {
    order_given = function(self, order)
      for _, man in ipairs(order.cause ~= self.name and comrades(self) or {}) do
        if order.target then man:attack(order.target) end
        if order.x then man:move_to(order.x, order.y) end
      end
    end,
  },
})

bonus("reinforce", {
  summary = "Replaces a lost man of its squad, unless one is in enemy hands",
  params = { men = 6, price = 30 },
  cast = {
    cost = { credits = "price" },
    auto = function(self)
      return #members(self) < self.params.men
    end,
    run = function(self, cast)
      local men = #members(self)
      if men >= self.params.men or #comrades(self) < men then return cast:cancel() end
      recruit(self)
    end,
  },
  on = {
    unit_created = function(self)
      for _ = 2, self.unit.type.id == "sergeant" and self.params.men or 0 do
        recruit(self)
      end
    end,
  },
})

grant("squad", { tag = "squad" })
grant("reinforce", { tag = "squad" })
