bonus("extra_range", {
  summary = "Its weapons reach further",
  params = { cells = 1 },
  stats = { range = { add = "cells" } },
})
