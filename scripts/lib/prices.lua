-- Cost multipliers. Nothing here rounds: the runtime cuts a price once, after every rule has had its say.
local catalogue = require("lib.catalogue")

local prices = {}

---@alias Multipliers table<string, number> By category.

local CATEGORIES = { infantry = true, vehicle = true, aircraft = true, structure = true, defense = true }

---@param multipliers Multipliers?
---@param type UnitType
---@return number
function prices.multiplier(multipliers, type)
  if not multipliers then return 1 end
  for key in pairs(multipliers) do
    if not CATEGORIES[key] then
      error(("unknown cost category `%s`: use infantry, vehicle, aircraft, structure or defense"):format(key))
    end
  end
  local category = type.tags.defense and "defense" or type.kind == "ship" and "vehicle" or type.kind
  return multipliers[category] or 1
end

---A quote under multipliers. The part that pays for a free unit takes that unit's.
---@param quote BeforePriceQuoted
---@param multipliers Multipliers?
---@return number price
---@return number bundled
function prices.scaled(quote, multipliers)
  local free_unit = catalogue.named_by(quote.type, "free_unit")
  local own = (quote.price - quote.bundled) * prices.multiplier(multipliers, quote.type)
  local bundled = quote.bundled * prices.multiplier(multipliers, free_unit or quote.type)
  return own + bundled, bundled
end

return prices
