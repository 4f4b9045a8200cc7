rule("breakage", {
  summary = "Cargo loses worth as its carrier loses health",
  params = { percent = 50 }, -- lost by a carrier that is all but wrecked
  before = {
    cargo_delivered = function(self, delivery)
      local harm = 1 - delivery.unit.hp / delivery.unit.max_hp
      delivery.worth = delivery.worth * (1 - harm * self.params.percent / 100)
    end,
  },
})
enable("breakage")
