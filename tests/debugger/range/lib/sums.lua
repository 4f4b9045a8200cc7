local sums = {}

---@param count integer
---@return integer
function sums.up_to(count)
  local total = 0
  for term = 1, count do
    total = total + term
  end
  return total
end

return sums
