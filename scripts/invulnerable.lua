bonus("invulnerable", {
  summary = "Cannot be harmed",
  on = {
    gained = function(self)
      self.unit:add_status("invulnerable")
    end,
  },
})
