---@meta
-- What this game adds to the arena's editor types.

---@class Unit
---@field recharge fun(self: Unit) # Fills its shield.
