local function extra_range(t, type)
  local veteran = t:spawn(type, { house = "gdi", rank = 3 })
  return veteran:stat("range") - t:spawn(type, { house = "gdi" }):stat("range")
end

test("data changes single keys", function(t)
  t:equal({ world.type("arty").max_hp, world.type("arty").cost }, { 100, 450 })
end)

test("tune changes a param for one type", function(t)
  t:equal(extra_range(t, "e2"), 2)
  t:equal(extra_range(t, "gtwr"), 1)
end)

test("revoke and grant trade one bonus for another", function(t)
  t:equal(t:spawn("mtnk", { house = "gdi", rank = 3 }):bonus("std.two_shooter"), nil)
  t:ok(t:spawn("ltnk", { house = "nod", rank = 3 }):bonus("std.two_shooter"))
  t:equal(extra_range(t, "mtnk"), 1)
end)

test("override replaces a handler and keeps the rest", function(t)
  local apc = t:spawn("apc", { house = "gdi", rank = 3 })
  local hurt = t:spawn("e1", { house = "gdi", hp = 40, inside = apc })
  local worse = t:spawn("e1", { house = "gdi", hp = 10, inside = apc })
  t:run(32)
  t:equal({ hurt.hp, worse.hp }, { 40, 20 })
end)

test("a later ranks call changes only the types it answers for", function(t)
  t:equal(t:spawn("e1", { house = "gdi" }).next_rank_xp, 50)
  t:equal(t:spawn("mtnk", { house = "gdi" }).next_rank_xp, 800)
end)
