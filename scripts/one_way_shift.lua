bonus("one_way_shift", {
  summary = "Stays where a chronoshift puts it, and so never counts as chronoshifted",
  before = {
    unit_shifted = function(_, shift)
      shift.ticks = 0
    end,
  },
})
