//! What a tidy file's keys become.

use serde_json::json;

use super::{Imported, ONE_TANK, RED_ALERT, RED_ALERT_2, TIBERIAN_SUN};
use crate::workspace::Workspace;

#[test]
fn a_type_keeps_its_figures() {
    let pack = Imported::from(RED_ALERT_2);
    let tank = json!({
        "name": "TANK", "kind": "vehicle", "cost": 800, "hp": 400, "armor": "heavy",
        "speed": 3.75, // 25% of 256 leptons a tick
        "sight": 0, "primary": "cannon", "prerequisites": ["mill/dam", "smelter"],
        "loadouts": [{ "primary": "bigcannon" }], "tags": ["starting_unit"],
        "props": {
            "tech_level": 2,
            "veteran_abilities": ["firepower", "stronger"],
            "elite_abilities": ["rof", "faster", "self_heal"],
        },
    });
    assert_eq!(pack.at("units/tank"), tank);
    assert_eq!(pack.at("units/guard/name"), "Home Guard");
    assert_eq!(pack.at("units/boat/kind"), "ship");
    assert_eq!(pack.at("units/boat/primary"), "cannon");
    assert_eq!(pack.at("units/kite/factions"), json!(["south"]));
    assert_eq!(pack.at("units/kite/docks"), json!(["mill"]));
    assert_eq!(pack.at("units/digger/capacity"), 20 * 25);
    assert_eq!(pack.report["warnings"], json!([]));
}

#[test]
fn weapons_and_warheads_keep_theirs() {
    let pack = Imported::from(RED_ALERT_2);
    let cannon = json!({
        "damage": 60, "rof": 40, "range": 5.25, "warhead": "sabot",
        "projectile_speed": 7.5, "targets": ["land", "water"],
    });
    assert_eq!(pack.at("weapons/cannon"), cannon);
    let carbine = json!({ "damage": 20, "rof": 20, "range": 4, "warhead": "lead" });
    assert_eq!(pack.at("weapons/carbine"), carbine);
    let sabot = json!({
        "versus": {
            "none": 25, "flak": 30, "plate": 15, "light": 75, "medium": 90, "heavy": 100,
            "wood": 65, "steel": 45, "concrete": 60, "special_1": 0, "special_2": -10,
        },
        "splash": 0.5, "falloff": "linear", "edge_percent": 25,
    });
    assert_eq!(pack.at("warheads/sabot"), sabot);
}

#[test]
fn the_early_games_order_their_armour_otherwise() {
    let versus = json!({ "none": 50, "wood": 60, "light": 70, "heavy": 100, "concrete": 90 });
    assert_eq!(
        Imported::from(TIBERIAN_SUN).at("warheads/heat/versus"),
        versus
    );
}

#[test]
fn the_game_is_worked_out_or_given() {
    let yuri = format!("{RED_ALERT_2}[YuriCountry]\n");
    let patched = format!("{RED_ALERT}[InfantryTypes]\n0=E1\n");
    let bare = format!("{ONE_TANK}[General]\nVeteranCombat=1.1\n");
    let files = [
        (RED_ALERT, "ra"),
        (TIBERIAN_SUN, "ts"),
        (RED_ALERT_2, "ra2"),
        (&yuri, "yr"),
        (&patched, "ra"),
        (&bare, "ra2"),
    ];
    for (rules, game) in files {
        assert_eq!(Imported::from(rules).report["game"], game);
    }
    let workspace = Workspace::new();
    workspace.write("rules.ini", bare);
    let pack = Imported::with(workspace, &["rules.ini", "--game", "ts"]);
    pack.noted("rules.ini:6", "a bonus of 110%");
}

#[test]
fn every_listed_name_is_a_type_or_is_reported() {
    let pack = Imported::from(RED_ALERT_2);
    let skipped = json!([{ "name": "PHANTOM", "file": "rules.ini", "line": 33 }]);
    let vehicles = json!({ "name": "VehicleTypes", "imported": 3, "skipped": skipped });
    assert_eq!(pack.report["lists"][1], vehicles);
    Imported::from(format!("{ONE_TANK}[STRAY]\nStrength=5\nCost=5\n"))
        .noted("rules.ini:5", "in no list");
}

#[test]
fn a_file_with_no_lists_has_its_kinds_guessed() {
    let pack = Imported::from(
        "[HERO]\nStrength=9\nSpeed=4\n[CART]\nStrength=9\nSpeed=4\nArmor=light\n[HUT]\nStrength=9\nCost=9\n",
    );
    for (id, kind) in [
        ("hero", "infantry"),
        ("cart", "vehicle"),
        ("hut", "structure"),
    ] {
        assert_eq!(pack.at(&format!("units/{id}/kind")), kind);
    }
    pack.noted("rules.ini:4", "taken as `vehicle`");
}

#[test]
fn ares_armour_falls_back_on_its_base() {
    let pack = Imported::from(format!(
        "{RED_ALERT_2}[ArmorTypes]\nChitin=heavy\nshell=chitin\nmist=5%\n\
         [Sabot]\nVersus.Chitin=7%\n[GUARD]\nArmor=SHELL\n[KITE]\nArmor=paper\n"
    ));
    assert_eq!(pack.at("units/guard/armor"), "shell");
    let figures = [
        ("lead", "chitin", 20),
        ("sabot", "chitin", 7),
        ("sabot", "shell", 7),
        ("lead", "mist", 5),
        ("sabot", "paper", 25),
    ];
    for (warhead, class, percent) in figures {
        assert_eq!(pack.data["warheads"][warhead]["versus"][class], percent);
    }
}

#[test]
fn a_depth_charge_is_for_submarines_if_there_are_any() {
    let rules = format!("{RED_ALERT}[Shell]\nProjectile=Barrel\n[Barrel]\nASW=yes\nAG=no\n");
    assert_eq!(
        Imported::from(&rules).checks().at("weapons/shell/targets"),
        json!([])
    );
    let pack = Imported::from(format!("{rules}[SS]\nStrength=1\n"));
    assert_eq!(pack.checks().at("weapons/shell/only"), json!(["submarine"]));
}

#[test]
fn the_economy_has_the_files_figures() {
    Imported::from(RED_ALERT_2).checks().passes(
        r#"
test("prices and build times", function(t)
  local price, ticks = t:price("north", "tank")
  t:equal({ price, ticks }, { 800, 432 })
  t:equal((t:price(t:house("south", { faction = "south" }), "tank")), 400)
  t:spawn("plant", { house = "north" })
  t:equal((t:price("north", "smelter")), 1200 * 0.75 + 800)
end)

test("refunds", function(t)
  local house = t:spawn("dam", { house = "north" }).house
  t:spawn("mill", { house = "north" }):sell()
  t:run(1)
  t:equal(house.credits, 200)
  t:spawn("smelter", { house = "north" }):sell()
  t:run(1)
  t:equal(house.credits, 200 + 350)
end)

test("a fire sale keeps one structure from a count of 3", function(t)
  local mill, dam = t:spawn("mill", { house = "north" }), t:spawn("dam", { house = "north" })
  t:spawn("tank", { house = "north" })
  t:fire_sale("north")
  t:run(1)
  t:equal({ mill.alive, dam.alive }, { true, false })
end)"#,
    );
}

#[test]
fn red_alert_2_veterancy_multiplies() {
    Imported::from(RED_ALERT_2).passes(
        r#"
test("twice its cost makes a veteran", function(t)
  local guard = t:spawn("guard", { house = "north" })
  for rank = 0, 1 do
    world.damage(t:spawn("guard", { house = "south" }), { amount = 100, attacker = guard })
    t:equal(guard.rank, rank)
  end
end)

test("abilities and the elite weapon", function(t)
  local veteran = t:spawn("tank", { house = "north", rank = 1 })
  t:equal({ veteran:stat("firepower"), veteran:stat("vulnerability"), veteran:stat("fire_rate") }, { 150, 50, 100 })
  local elite = t:spawn("tank", { house = "north", rank = 2, at = { 47, 50 } })
  t:equal({ elite:stat("fire_rate"), elite:stat("sight") }, { 200, 0 })
  local victim = t:spawn("tank", { house = "south", at = { 50, 50 } })
  elite:fire(victim)
  t:run(15)
  t:equal(victim.hp, 400 - 100 * 1.5)
  t:near(elite:stat("speed"), 3.75 * 1.2, 0.001)
  t:ok(elite:bonus("std.self_heal") and not veteran:bonus("std.self_heal"))
end)"#,
    );
}

#[test]
fn tiberian_sun_veterancy_adds() {
    Imported::from(TIBERIAN_SUN).checks().passes(
        r#"
test("an elite", function(t)
  t:equal(t:spawn("walker", { house = "a" }).next_rank_xp, 7000)
  local elite = t:spawn("walker", { house = "a", rank = 2 })
  t:equal({ elite:stat("firepower"), elite:stat("fire_rate"), elite:stat("vulnerability") }, { 150, 125, 50 })
  local victim = t:spawn("walker", { house = "b" })
  elite:fire(victim)
  t:run(1)
  t:equal(victim.hp, 300 - 90 * 1.5)
end)"#,
    );
}

#[test]
fn red_alert_gets_the_veterancy_of_ra_and_only_its_own_types() {
    let pack = Imported::from(RED_ALERT);
    pack.checks().passes(
        r#"
test("the file's figures with ra's bonuses", function(t)
  t:equal(#world.types(), 5)
  local tank = t:spawn("ttnk", { house = "soviet", rank = 3 })
  t:equal({ tank.max_hp, tank:stat("firepower") }, { 200, 115 })
  t:ok(tank:bonus("std.chain_lightning"))
  t:equal(t:spawn("e1", { house = "soviet" }).next_rank_xp, 120)
  t:equal(t:spawn("3tnk", { house = "allies" }):stat("burst"), 2)
  t:equal((t:price(t:house("ussr", { faction = "ussr" }), "ttnk")), 800)
end)"#,
    );
    assert_eq!(pack.at("units/proc/props/free_unit"), "harv");
    assert_eq!(pack.at("units/harv/capacity"), 300);
    assert_eq!(pack.at("warheads/bullets/falloff_step"), 10.0 / 256.0);

    for file in std::fs::read_dir(crate::workspace::checkout("mods/ra")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let is_copied = pack.workspace.path("pack").join(&name).exists();
        assert!(is_copied || !name.ends_with(".lua"), "{name} is not copied");
    }
}

#[test]
fn red_alert_with_veteran_keys_uses_them() {
    let pack = Imported::from(format!("{RED_ALERT}[General]\nVeteranRatio=4\n"));
    pack.passes(r#"test("ranks", function(t) t:equal(t:spawn("e1", { house = "a" }).next_rank_xp, 480) end)"#);
}
