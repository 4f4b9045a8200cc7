local fight = require("tests.lib.fight")
local spawn, enemy, kills, standing = fight.spawn, fight.enemy, fight.kills, fight.standing

test("E33: the sixth kill worth 100 promotes", function(t)
  local soldier = spawn(t, "basic_spearman")
  kills(t, soldier, 5)
  t:equal(standing(soldier), { "basic_spearman", 500 })
  kills(t, soldier, 1)
  t:equal(standing(soldier), { "advanced_spearman", 0 })
end)

test("E34: cavalry need 900", function(t)
  local rider = spawn(t, "basic_horseman")
  kills(t, rider, 5, "basic_horseman")
  t:equal(standing(rider), { "basic_horseman", 750 })
  kills(t, rider, 1, "basic_horseman")
  t:equal(standing(rider), { "advanced_horseman", 0 })
end)

test("E35: the surplus is lost, unless it is carried over", function(t)
  for _, carry_over in ipairs({ false, true }) do
    t:set("std.promotion.carry_over", carry_over)
    local soldier = spawn(t, "basic_spearman", { xp = 550 })
    kills(t, soldier, 1)
    t:equal(standing(soldier), { "advanced_spearman", carry_over and 50 or 0 })
  end
end)

test("E36: twelve kills reach the last tier, where kills change nothing", function(t)
  local soldier = spawn(t, "basic_spearman")
  kills(t, soldier, 12)
  t:equal(standing(soldier), { "ultimate_spearman", 0 })
  kills(t, soldier, 7)
  t:equal(standing(soldier), { "ultimate_spearman", 0 })
end)

test("E37: an animal gives nothing", function(t)
  local soldier = spawn(t, "basic_spearman", { xp = 590 })
  kills(t, soldier, 1, "deer")
  t:equal(standing(soldier), { "basic_spearman", 590 })
end)

test("E38: the killer takes all, unless each hit earns its share", function(t)
  for _, per_hit in ipairs({ false, true }) do
    t:set("std.xp_loot.per_hit", per_hit)
    local x, y, victim = spawn(t, "basic_spearman"), spawn(t, "basic_spearman"), enemy(t, "basic_spearman")
    world.damage(victim, { amount = 90, attacker = x })
    world.damage(victim, { amount = 50, attacker = y })
    t:equal({ x.xp, y.xp }, per_hit and { 90, 10 } or { 0, 100 })
  end
end)

test("E39: a promoted soldier keeps its health fraction, load, owner and orders", function(t)
  local soldier = spawn(t, "basic_spearman", { hp = 40, load = 7, xp = 500 })
  soldier:move_to(10, 19)
  kills(t, soldier, 1)
  t:equal({ soldier.hp, soldier.max_hp, soldier.load, soldier.house.name }, { 52, 130, 7, "blue" })
  t:run(160)
  t:near(soldier.y, 19, 0.1)
end)

test("its attackers stay on it, and its statuses keep their time", function(t)
  local soldier, raider = spawn(t, "basic_spearman", { xp = 500 }), enemy(t, "raider")
  raider:attack(soldier)
  soldier:add_status("disarmed", 10)
  t:run(5)
  kills(t, soldier, 1)
  t:run(4)
  t:equal(soldier.type.id, "advanced_spearman")
  t:ok(raider.target == soldier)
  t:ok(soldier:has_status("disarmed"))
  t:run(1)
  t:ok(not soldier:has_status("disarmed"))
end)

test("its passengers stay aboard", function(t)
  local rider = spawn(t, "basic_horseman")
  local archer = t:spawn("basic_archer", { house = "blue", inside = rider })
  rider:add_xp(900)
  t:equal(rider.type.id, "advanced_horseman")
  t:ok(archer.transport == rider)
end)

test("one award gives one step at most", function(t)
  t:equal(standing(spawn(t, "basic_spearman", { xp = 5000 })), { "advanced_spearman", 0 })
end)

test("XP from the same blast as a promotion goes to the successor", function(t)
  local soldier = spawn(t, "basic_spearman", { xp = 500, at = { 30, 30 } })
  for _ = 1, 3 do
    enemy(t, "raider")
  end
  world.blast(11, 10, { amount = 1000, radius = 2, attacker = soldier })
  t:equal(standing(soldier), { "advanced_spearman", 200 })
  t:equal(#t:events("unit_replaced"), 1)
end)

test("the dead are not promoted, and a friend gives nothing", function(t)
  local soldier = spawn(t, "basic_spearman", { xp = 500 })
  world.damage(spawn(t, "raider"), { amount = 1000, attacker = soldier })
  t:equal(soldier.xp, 500)
  local archer, raider = spawn(t, "basic_archer", { xp = 500, at = { 5, 10 } }), enemy(t, "raider")
  t:set_hp(raider, 1)
  archer:fire(raider)
  archer:destroy()
  t:run(15)
  t:equal({ raider.alive, archer.type.id }, { false, "basic_archer" })
end)

test("each tier fights better and gathers worse, and has its own outfit", function(t)
  for _, line in ipairs({ "spearman", "archer", "horseman" }) do
    local soldier = spawn(t, "basic_" .. line)
    for tier = 2, 3 do
      local was, gathered = soldier.type, soldier:stat("gather_rate")
      local damage = world.data.weapons[soldier.primary].damage
      soldier:add_xp(900)
      t:equal(soldier.type.props.tier, tier)
      t:ok(soldier.type.props.outfit ~= was.props.outfit)
      t:ok(soldier.max_hp > was.max_hp and world.data.weapons[soldier.primary].damage > damage)
      t:ok(soldier:stat("gather_rate") < gathered)
    end
  end
end)

test("one blast can promote twice", function(t)
  local soldier = spawn(t, "basic_spearman", { at = { 30, 30 } })
  for _ = 1, 15 do
    enemy(t, "raider")
  end
  world.blast(11, 10, { amount = 1000, radius = 2, attacker = soldier })
  t:equal(standing(soldier), { "ultimate_spearman", 0 })
  t:equal(#t:events("unit_replaced"), 2)
end)
