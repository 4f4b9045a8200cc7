bonus("other_mines", {
  summary = "Lays another kind of mine than its type does",
  params = { weapon = "ap_mine" },
  priority = -1, -- before whatever scales the damage
  before = {
    mine_laid = function(self, mine)
      local weapon = world.data.weapons[self.params.weapon]
      if weapon then
        mine.weapon = self.params.weapon
        mine.amount = weapon.damage
      end
    end,
  },
})
