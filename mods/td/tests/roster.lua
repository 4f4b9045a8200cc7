-- Every row of the veterancy table. Speed is in leptons a tick; a weapon is its damage, warhead,
-- rate of fire and range in leptons.
local row = require("std.tests.lib.roster")({
  round = 0,
  extra_wait = 3,
  gaps = { [1] = {}, [2] = { 9 }, [4] = { 9, 12, 9 } },
  halves_aircraft = true,
  heal_ticks = 9600,
  medic_period = 16,
  he_missiles = 350,
  rearm = 30,
  repair = 2,
})

-- stylua: ignore start
row("Minigunner", { id = "e1", cost = 100, hp = 50, armor = "none", speed = 8,
  weapon = { 15, "sa", 20, 512 }, specials = { "ap_ammo" } })
row("Grenadier", { id = "e2", cost = 160, hp = 50, armor = "none", speed = 10,
  weapon = { 50, "he", 60, 832 }, elite = { range = 256 } })
row("Rocket Infantry", { id = "e3", cost = 300, hp = 25, armor = "none", speed = 6,
  weapon = { 30, "ap", 60, 1024 }, elite = { speed = 217 } })
row("Flamethrower", { id = "e4", cost = 200, hp = 70, armor = "none", speed = 10,
  weapon = { 35, "fire", 50, 512 }, blast = 80, specials = { "careful", "small_blast" } })
row("Chem Soldier", { id = "e5", cost = 300, hp = 70, armor = "none", speed = 8,
  weapon = { 80, "he", 70, 512 }, blast = 80, specials = { "careful", "small_blast" } })
row("Engineer", { id = "e6", cost = 500, hp = 25, armor = "none", speed = 8 })
row("Commando", { id = "rmbo", cost = 1000, hp = 80, armor = "none", speed = 10,
  weapon = { 125, "hollow_point", 40, 1408 }, specials = { "stealth" } })
row("Mammoth Tank", { id = "htnk", cost = 1500, hp = 600, armor = "heavy", speed = 12, crusher = true, healer = true,
  weapon = { 40, "ap", 80, 1216 }, burst = 2, elite = { burst = 4 } })
row("Medium Tank", { id = "mtnk", cost = 800, hp = 400, armor = "heavy", speed = 18, crusher = true,
  weapon = { 30, "ap", 50, 1216 }, elite = { burst = 2 } })
row("Light Tank", { id = "ltnk", cost = 600, hp = 300, armor = "heavy", speed = 18, crusher = true,
  weapon = { 25, "ap", 60, 1024 }, elite = { burst = 2 } })
row("Stealth Tank", { id = "stnk", cost = 900, hp = 110, armor = "light", speed = 30, crusher = true, cloaks = true,
  weapon = { 30, "ap", 60, 1024 }, burst = 2, specials = { "better_cloak" } })
row("Flame Tank", { id = "ftnk", cost = 800, hp = 300, armor = "heavy", speed = 18, crusher = true,
  weapon = { 50, "fire", 50, 512 }, burst = 2, specials = { "careful" } })
row("APC (GDI)", { id = "apc", cost = 700, hp = 200, armor = "heavy", speed = 35, house = "gdi", crusher = true, seats = 5,
  weapon = { 15, "sa", 30, 1024 }, specials = { "on_board_medic" } })
row("APC (Nod)", { id = "apc", cost = 700, hp = 200, armor = "heavy", speed = 35, house = "nod", crusher = true, seats = 5,
  weapon = { 15, "sa", 30, 1024 }, specials = { "stealth" } })
row("MLRS", { id = "msam", cost = 800, hp = 100, armor = "light", speed = 18,
  weapon = { 75, "he", 80, 1536 }, burst = 2, elite = { takes = 50 } })
row("Humvee", { id = "jeep", cost = 400, hp = 150, armor = "light", speed = 30,
  weapon = { 15, "sa", 30, 1024 }, specials = { "ap_ammo" } })
row("Buggy", { id = "bggy", cost = 300, hp = 140, armor = "light", speed = 30,
  weapon = { 15, "sa", 30, 1024 }, specials = { "crusher" } })
row("Harvester", { id = "harv", cost = 1400, hp = 600, armor = "light", speed = 12, crusher = true, healer = true,
  elite = { takes = 40, heal_rate = 2 } })
row("Artillery", { id = "arty", cost = 450, hp = 75, armor = "light", speed = 12,
  weapon = { 150, "he", 65, 1536 }, elite = { range = 256 } })
row("SSM", { id = "mlrs", cost = 750, hp = 120, armor = "light", speed = 18, ammo = 2,
  weapon = { 100, "fire", 200, 2560 }, specials = { "fast_reload" } })
row("Attack Cycle", { id = "bike", cost = 500, hp = 160, armor = "wood", speed = 40,
  weapon = { 30, "ap", 60, 1024 }, specials = { "he_missiles" } })
row("MCV", { id = "mcv", cost = 5000, hp = 600, armor = "light", speed = 12, crusher = true })
row("Orca", { id = "orca", cost = 1200, hp = 125, armor = "heavy", speed = 40, ammo = 6,
  weapon = { 30, "ap", 60, 1024 }, burst = 2, specials = { "fast_rearm", "free_repair" } })
row("Apache", { id = "heli", cost = 1200, hp = 125, armor = "heavy", speed = 40, ammo = 15,
  weapon = { 25, "he", 50, 1024 }, burst = 2, specials = { "fast_rearm", "free_repair" } })
row("Chinook", { id = "tran", cost = 1500, hp = 90, armor = "light", speed = 30, seats = 5 })
row("Guard Tower", { id = "gtwr", cost = 500, hp = 400, armor = "wood", speed = 0, detector = true,
  weapon = { 25, "he", 50, 1024 }, elite = { range = 256 } })
row("Adv. Guard Tower", { id = "atwr", cost = 1000, hp = 600, armor = "light", speed = 0, detector = true,
  weapon = { 60, "he", 40, 1664 }, burst = 2, elite = { burst = 4 } })
row("Turret", { id = "gun", cost = 600, hp = 400, armor = "heavy", speed = 0, detector = true,
  weapon = { 40, "ap", 60, 1536 }, elite = { burst = 2 } })
row("Obelisk", { id = "obli", cost = 1500, hp = 400, armor = "light", speed = 0, detector = true,
  weapon = { 200, "laser", 90, 1920 }, elite = { range = 256 } })
row("SAM Site", { id = "sam", cost = 750, hp = 400, armor = "heavy", speed = 0,
  weapon = { 50, "ap", 50, 1920 }, burst = 2, target = "tran", elite = { burst = 4 } })
-- stylua: ignore end
