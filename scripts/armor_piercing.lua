local percent = require("lib.percent")

bonus("armor_piercing", {
  summary = "Its shots do more to armoured targets",
  params = { versus = { heavy = 300, wood = 113 } }, -- percent, by armour class
  before = {
    damage_dealt = function(self, hit)
      local versus = self.params.versus[hit.victim.type.armor]
      if versus and hit.weapon then hit.amount = percent(hit.amount, versus) end
    end,
  },
})
