rule("chrono_hazard", {
  summary = "A chronoshift kills the passengers",
  on = {
    unit_chronoshifted = function(_, shift)
      if shift.unit:bonus("chrono_shielding") then return end
      for _, passenger in ipairs(shift.unit:passengers()) do
        passenger:destroy()
      end
    end,
  },
})
