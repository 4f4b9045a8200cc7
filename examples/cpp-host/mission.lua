-- The mission, which runs in the game's own Lua 5.4 and knows nothing of Brevet. Places are in cells.
local RED, BLUE = 0, 1

local middle = { x = 14, y = 10 }
local units = {}

---Adds a unit, and gives its id.
---@param house integer
---@param type_id string
---@param x integer
---@param y integer
---@return integer
local function place(house, type_id, x, y)
  units[#units + 1] = { house = house, type = type_id, x = x, y = y }
  return #units
end

place(RED, "heavy_tank", 4, 8)
place(RED, "heavy_tank", 4, 12)
local carrier = place(RED, "carrier", 5, 10)
local squad = { place(RED, "rifleman", 7, 9), place(RED, "rifleman", 7, 11) }
place(BLUE, "coil_tank", 24, 9)
place(BLUE, "coil_tank", 24, 11)
place(BLUE, "prowler", 24, 3)
place(BLUE, "prowler", 24, 17)
place(BLUE, "rifleman", 20, 10)

---What a house's player does in a frame. Each peer asks this only for its own house.
---@param house integer
---@param frame integer
---@return table[]
local function orders(house, frame)
  local given = {}
  if frame == 1 then
    for id, unit in ipairs(units) do
      if unit.house == house then given[#given + 1] = { unit = id, x = middle.x, y = middle.y } end
    end
  elseif frame == 100 and house == RED then
    for _, id in ipairs(squad) do
      given[#given + 1] = { unit = id, enter = carrier }
    end
  end
  return given
end

---@diagnostic disable-next-line: undefined-global
return { lua = _VERSION, middle = middle, units = units, orders = orders }
