-- Every row of the veterancy table. Speed is in leptons a tick; a weapon is its damage, warhead,
-- rate of fire and range in leptons.
local row = require("std.tests.lib.roster")({
  round = 0.5,
  extra_wait = 0,
  gaps = { {}, { 3 }, { 1, 1 }, { 3, 6, 3 } },
  heal_ticks = 8400,
  medic_period = 14,
  he_missiles = 300,
  rearm = 36,
  repair = 10,
})

-- stylua: ignore start
row("Minigunner", { id = "e1", cost = 100, hp = 50, armor = "none", speed = 10,
  weapon = { 15, "sa", 20, 768 }, specials = { "ap_ammo" } })
row("Grenadier", { id = "e2", cost = 160, hp = 50, armor = "none", speed = 12,
  weapon = { 50, "he", 60, 1024 }, elite = { range = 256 } })
row("Rocket Infantry", { id = "e3", cost = 300, hp = 45, armor = "none", speed = 7,
  weapon = { 35, "ap", 50, 1280 }, elite = { speed = 223 } })
row("Flamethrower", { id = "e4", cost = 300, hp = 40, armor = "none", speed = 7,
  weapon = { 70, "fire", 50, 896 }, blast = 40, specials = { "careful", "small_blast" } })
row("Medic", { id = "medi", cost = 800, hp = 80, armor = "none", speed = 10,
  weapon = { -50, "organic", 80, 468 }, target = "e7", elite = { heals_fully = true }, specials = { "self_aid" } })
row("Tanya", { id = "e7", cost = 1200, hp = 100, armor = "none", speed = 12,
  weapon = { 50, "hollowpoint", 5, 1472 }, burst = 2, elite = { heals_fully = true }, specials = { "stealth" } })
row("Dog", { id = "dog", cost = 200, hp = 12, armor = "none", speed = 10,
  weapon = { 100, "organic", 10, 563 }, target = "e6", specials = { "pack_leader" } })
row("Shock Trooper", { id = "shok", cost = 900, hp = 80, armor = "none", speed = 7,
  weapon = { 45, "super", 70, 896 }, specials = { "chain" } })
row("Mechanic", { id = "mech", cost = 950, hp = 60, armor = "none", speed = 10,
  weapon = { -100, "mechanical", 80, 468 }, target = "mcv", specials = { "xp_gift" } })
row("Engineer", { id = "e6", cost = 500, hp = 25, armor = "none", speed = 10 })
row("Spy", { id = "spy", cost = 500, hp = 25, armor = "none", speed = 10 })
row("Thief", { id = "thf", cost = 500, hp = 25, armor = "none", speed = 10 })
row("General", { id = "gnrl", cost = 0, hp = 80, armor = "none", speed = 12,
  weapon = { 1, "sa", 7, 448 } })
row("Mammoth Tank", { id = "4tnk", cost = 1700, hp = 600, armor = "heavy", speed = 10, crusher = true, healer = true,
  weapon = { 40, "ap", 80, 1216 }, burst = 2, elite = { burst = 4 }, specials = { "own_curtain" } })
row("Heavy Tank", { id = "3tnk", cost = 950, hp = 400, armor = "heavy", speed = 17, crusher = true,
  weapon = { 30, "ap", 70, 1216 }, burst = 2, elite = { burst = 4 } })
row("Medium Tank", { id = "2tnk", cost = 800, hp = 400, armor = "heavy", speed = 20, crusher = true,
  weapon = { 30, "ap", 50, 1216 }, elite = { burst = 2 } })
row("Light Tank", { id = "1tnk", cost = 700, hp = 300, armor = "heavy", speed = 23, crusher = true,
  weapon = { 25, "ap", 40, 1024 }, elite = { burst = 2 } })
row("APC", { id = "apc", cost = 800, hp = 200, armor = "heavy", speed = 25, crusher = true, seats = 5,
  weapon = { 15, "sa", 20, 1024 }, specials = { "chrono_safe" } })
row("Jeep", { id = "jeep", cost = 600, hp = 150, armor = "light", speed = 25,
  weapon = { 15, "sa", 20, 1024 }, specials = { "ap_ammo" } })
row("Harvester", { id = "harv", cost = 1400, hp = 600, armor = "heavy", speed = 15, crusher = true, healer = true,
  elite = { takes = 40, heal_rate = 2 } })
row("Artillery", { id = "arty", cost = 600, hp = 75, armor = "light", speed = 15,
  weapon = { 150, "he", 65, 1536 }, elite = { range = 256 } })
row("V2 Launcher", { id = "v2rl", cost = 700, hp = 150, armor = "light", speed = 17, crusher = true, ammo = 1,
  weapon = { 600, "he", 400, 2560 }, specials = { "fast_reload" } })
row("Minelayer", { id = "mnly", cost = 800, hp = 100, armor = "heavy", speed = 23, crusher = true, ammo = 5,
  specials = { "mine_regrowth" } })
row("Chronotank", { id = "ctnk", cost = 2400, hp = 350, armor = "light", speed = 12, crusher = true,
  weapon = { 75, "ap", 80, 1280 }, burst = 2, elite = { takes = 50 } })
row("Tesla Tank", { id = "ttnk", cost = 1500, hp = 110, armor = "light", speed = 20, crusher = true,
  weapon = { 100, "super", 120, 1792 }, specials = { "chain" } })
row("Phase Transport", { id = "stnk", cost = 800, hp = 200, armor = "heavy", speed = 25, crusher = true, cloaks = true, seats = 1,
  weapon = { 75, "ap", 80, 1280 }, burst = 2, specials = { "on_board_medic" } })
row("MCV", { id = "mcv", cost = 2500, hp = 600, armor = "light", speed = 15, crusher = true })
row("Radar Jammer", { id = "mrj", cost = 600, hp = 110, armor = "light", speed = 23, crusher = true })
row("Mobile Gap Generator", { id = "mgg", cost = 600, hp = 110, armor = "light", speed = 23, crusher = true })
row("MAD Tank", { id = "qtnk", cost = 2300, hp = 300, armor = "heavy", speed = 7, crusher = true })
row("Demo Truck", { id = "dtrk", cost = 2400, hp = 110, armor = "light", speed = 20,
  weapon = { 500, "nuke", 80, 448 } })
row("Submarine", { id = "ss", cost = 950, hp = 120, armor = "light", speed = 15, cloaks = true,
  weapon = { 90, "ap", 60, 2304 }, target = "ca", elite = { burst = 2 } })
row("Missile Sub", { id = "msub", cost = 1650, hp = 150, armor = "light", speed = 12, cloaks = true,
  weapon = { 400, "he", 120, 3584 }, burst = 2, specials = { "fast_dive" } })
row("Gunboat", { id = "pt", cost = 500, hp = 200, armor = "heavy", speed = 23,
  weapon = { 25, "ap", 60, 1408 }, elite = { burst = 2 } })
row("Destroyer", { id = "dd", cost = 1000, hp = 400, armor = "heavy", speed = 15,
  weapon = { 30, "ap", 60, 2304 }, burst = 2, specials = { "sonar" } })
row("Cruiser", { id = "ca", cost = 2000, hp = 700, armor = "heavy", speed = 10,
  weapon = { 500, "he", 160, 5632 }, burst = 2, elite = { burst = 4 } })
row("Transport", { id = "lst", cost = 700, hp = 350, armor = "heavy", speed = 35, seats = 5 })
row("Longbow", { id = "heli", cost = 1200, hp = 225, armor = "heavy", speed = 40, ammo = 6,
  weapon = { 40, "ap", 60, 1024 }, burst = 2, specials = { "fast_rearm", "free_repair" } })
row("Hind", { id = "hind", cost = 1200, hp = 225, armor = "heavy", speed = 30, ammo = 12,
  weapon = { 40, "sa", 3, 1280 }, specials = { "fast_rearm", "free_repair" } })
row("MiG", { id = "mig", cost = 1200, hp = 50, armor = "light", speed = 51, plane = true, ammo = 3,
  weapon = { 50, "ap", 3, 1536 }, burst = 2, gap = 0, specials = { "compact", "he_missiles", "free_repair" } })
row("Yak", { id = "yak", cost = 800, hp = 60, armor = "light", speed = 40, plane = true, ammo = 15,
  weapon = { 40, "sa", 3, 1280 }, burst = 2, gap = 0, specials = { "compact", "ap_ammo", "free_repair" } })
row("Chinook", { id = "tran", cost = 1200, hp = 90, armor = "light", speed = 30, seats = 5 })
row("Pillbox", { id = "pbox", cost = 400, hp = 400, armor = "wood", speed = 0, detector = true,
  weapon = { 40, "sa", 40, 1280 }, elite = { range = 256 } })
row("Camo Pillbox", { id = "hbox", cost = 600, hp = 600, armor = "wood", speed = 0, detector = true,
  weapon = { 40, "sa", 40, 1280 }, elite = { range = 256 } })
row("Turret", { id = "gun", cost = 600, hp = 400, armor = "heavy", speed = 0, detector = true,
  weapon = { 40, "ap", 50, 1536 }, elite = { burst = 2 } })
row("Tesla Tower", { id = "tsla", cost = 1500, hp = 400, armor = "heavy", speed = 0, detector = true,
  weapon = { 100, "super", 120, 2176 }, burst = 3, specials = { "chain" } })
row("Flame Turret", { id = "ftur", cost = 600, hp = 400, armor = "heavy", speed = 0, detector = true,
  weapon = { 125, "fire", 50, 1024 }, elite = { range = 256 } })
row("AA Gun", { id = "agun", cost = 600, hp = 400, armor = "heavy", speed = 0,
  weapon = { 25, "ap", 10, 1536 }, burst = 2, target = "tran", elite = { range = 256 } })
row("SAM Site", { id = "sam", cost = 750, hp = 400, armor = "heavy", speed = 0,
  weapon = { 50, "ap", 20, 1920 }, target = "tran", elite = { range = 256 } })
-- stylua: ignore end
