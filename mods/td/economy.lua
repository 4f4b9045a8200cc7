-- A sale pays half the cost.
enable("std.refund", { percent = 50 })
