bonus("self_aid", {
  summary = "Turns its healing weapon on itself when it has no other patient",
  params = { period = 5 },
  every = "period",
  tick = function(self)
    local unit = self.unit
    if unit.hp == unit.max_hp or not unit.idle or unit.transport then return end
    local heals = unit.primary and world.data.weapons[unit.primary].damage < 0
    local may_fire = unit.ready_in == 0 and unit:stat("fire_rate") >= 1 and not unit:has_status("disarmed")
    if heals and may_fire and unit:can_target(unit) then
      unit:fire(unit, { weapon = unit.primary })
      unit:set_wait()
    end
  end,
})
