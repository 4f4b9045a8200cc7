rule("soylent", {
  summary = "A type's `soylent`, unless 0, is its refund outright",
  priority = 10, -- after the multipliers, so that none touches it
  before = {
    structure_sold = function(_, sale)
      local soylent = sale.unit.type.props.soylent or 0
      if soylent ~= 0 then sale.refund = soylent end
    end,
  },
})
