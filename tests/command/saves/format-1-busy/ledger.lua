-- The save was made at tick 20 with `--set busy.wage=3`. At tick 40 this reports on all that it set up at tick 0.
bonus("badge", { params = { level = 1 }, stats = { firepower = { add = "level" } } })

rule("ledger", {
  state = { paid = 0 },
  every = 10,
  tick = function(self)
    self.state.paid = self.state.paid + settings.wage
  end,
  on = {
    match_started = function(self)
      local truck = world.houses()[1]:units()[1]
      self.state.kept = { truck, truck.house, truck.type, { deep = true } }
      truck:add_bonus("badge", { level = 5 }, 45)
      truck:add_status("counted", 45)
      self:after(40, "report", { word = "due" })
    end,
  },
  timers = {
    report = function(self, note)
      local truck, house, type, more = unpack(self.state.kept)
      print(note.word, self.state.paid, truck, house, type, more.deep)
      print(truck:stat("firepower"), truck:has_status("counted"), #truck:passengers(), #house.queue)
    end,
  },
})
enable("ledger")
