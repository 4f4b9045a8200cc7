-- Cost multipliers. Nothing here rounds: the runtime cuts a price once, after every rule has had its say.
local catalogue = require("lib.catalogue")

local prices = {}

---@alias Multipliers table<string, number> By category: infantry, vehicle, aircraft, structure or defense.

---@param multipliers Multipliers?
---@param type Type
---@return number
function prices.multiplier(multipliers, type)
  local category = type.tags.defense and "defense" or type.kind == "ship" and "vehicle" or type.kind
  return multipliers and multipliers[category] or 1
end

---Scales a quote. The part that pays for a free unit takes that unit's multiplier.
---@param quote { type: Type, price: number, bundled: number }
---@param multipliers Multipliers?
function prices.scale(quote, multipliers)
  local own = (quote.price - quote.bundled) * prices.multiplier(multipliers, quote.type)
  local free_unit = catalogue.named_by(quote.type, "free_unit")
  quote.bundled = quote.bundled * prices.multiplier(multipliers, free_unit or quote.type)
  quote.price = own + quote.bundled
end

return prices
