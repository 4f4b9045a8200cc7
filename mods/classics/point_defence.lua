meter("laser_charge")

bonus("point_defence", {
  summary = "Destroys missiles that pass nearby",
  params = { cells = 4, a_second = 1 },
  stats = {
    shot_sight = { base = "cells" },
    max_laser_charge = { base = 1 },
    laser_charge_regen = { base = "a_second" },
  },
  before = {
    shot_approaching = function(self, shot)
      if world.data.weapons[shot.weapon].props.missile and self.unit:meter("laser_charge") == 1 then
        shot:cancel()
        self.unit:add_meter("laser_charge", -1)
        world.show_beam(self.unit, { shot.x, shot.y }, { color = "red", ticks = 4 })
      end
    end,
  },
})

grant("point_defence", { to = "laser_tank" })
