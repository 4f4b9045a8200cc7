bonus("status_immunity", {
  summary = "A status never takes hold of it",
  params = { status = "chronoshifted" },
  before = {
    status_added = function(self, change)
      if change.status == self.params.status then change:cancel() end
    end,
  },
})
