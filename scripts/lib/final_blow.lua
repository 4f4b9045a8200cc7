-- The ranks and abilities that go with the rule `final_blow`.
local catalogue = require("lib.catalogue")

local final_blow = {}

---A type's base cost: at least that of its free unit, and never negative.
---@param type UnitType
---@return number
function final_blow.worth(type)
  local free = catalogue.named_by(type, "free_unit")
  return math.max(type.cost, free and free.cost or 0, 0)
end

---@param type UnitType
local function is_trainable(type)
  return not type.tags.untrainable and (type.kind ~= "structure" or type.tags.trainable)
end

---For `ranks`: a veteran has destroyed `ratio` times its own worth, and an elite twice that.
---@param ratio number
---@return fun(type: UnitType): number[]|false
function final_blow.ranks(ratio)
  return function(type)
    if not is_trainable(type) then return false end
    local step = math.max(final_blow.worth(type) * ratio, 1)
    local dust = 1e-6 -- 100 * 1.1 is a hair over 110
    return { math.ceil(step - dust), math.ceil(2 * step - dust) }
  end
end

---The rank from which a type has an ability, if it ever does.
---@param type UnitType
---@param ability string
---@return integer?
function final_blow.rank_of(type, ability)
  for rank, list in ipairs({ "veteran_abilities", "elite_abilities" }) do
    for _, listed in ipairs(type.props[list] or {}) do
      if listed:lower() == ability:lower() then return rank end
    end
  end
end

---Makes a bonus an ability: each type that lists the ability holds the bonus from that rank.
---@param ability string
---@param bonus string Its full name.
---@param with table?
function final_blow.ability(ability, bonus, with)
  for _, type in ipairs(world.types()) do
    local rank = is_trainable(type) and final_blow.rank_of(type, ability)
    if rank then grant(bonus, { to = type.id, rank = rank, with = with }) end
  end
end

return final_blow
