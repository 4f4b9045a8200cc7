rule("unsellable", {
  summary = "Refuses to sell what is tagged `unsellable`",
  before = {
    sale_started = function(_, sale)
      if sale.unit.type.tags.unsellable then sale:cancel() end
    end,
  },
})
