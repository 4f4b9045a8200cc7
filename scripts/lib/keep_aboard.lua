---A `before` handler of `passenger_exited`, for a transport that fights and so unloads only when told to.
---@param _ Bonus
---@param exit BeforeUnitExited
return function(_, exit)
  if exit.cause == "behaviour" then exit:cancel() end
end
