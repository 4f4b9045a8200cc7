//! Where the games read the same keys differently. The figures follow from their source.

use serde_json::json;

use super::Imported;
use crate::workspace::Workspace;

/// A tank with a gun, and `more` on top.
fn import(game: &str, more: &str) -> Imported {
    let classes = if game == "ra2" { 11 } else { 5 };
    let verses = vec!["100%"; classes].join(",");
    let workspace = Workspace::new();
    workspace.write(
        "base.ini",
        format!(
            "[VehicleTypes]\n0=TANK\n[TANK]\nStrength=300\nSpeed=4\nArmor=heavy\nPrimary=Gun\n\
             [Gun]\nDamage=10\nROF=50\nRange=15\nSpeed=6\nWarhead=AP\nProjectile=Shot\n[Shot]\n\
             [AP]\nVerses={verses}\n[HE]\nVerses={verses}\n"
        ),
    );
    workspace.write("rules.ini", format!("[General]\n{more}"));
    Imported::with(workspace, &["base.ini", "rules.ini", "--game", game])
}

#[track_caller]
fn assert_flight(game: &str, more: &str, cells: u32, ticks: u32) {
    import(game, more).passes(&format!(
        r#"test("flight", function(t)
  local gun = t:spawn("tank", {{ house = "a", at = {{ 10, 10 }} }})
  gun:fire(t:spawn("tank", {{ house = "b", at = {{ 10 + {cells}, 10 }} }}))
  t:run(100)
  t:equal(t:events("damage_dealt")[1].tick, {ticks})
end)"#
    ));
}

#[test]
fn red_alerts_shots_arc_fall_or_fly_straight() {
    // `Speed=6` is 15 leptons a tick, and 15 + 5632 / 32 over 22 cells.
    assert_flight("ra", "[Shot]\nArcing=yes\n", 22, 30);
    assert_flight("ra", "", 3, 52);
    assert_flight("ra", "[Shot]\nInviso=yes\n", 3, 52);
    assert_flight("ra", "[Shot]\nInviso=yes\n[Gun]\nSpeed=100\n", 3, 0);
    assert_flight("ra", "[Shot]\nDropping=yes\n[Gun]\nRange=7\n", 7, 14);
    assert_eq!(import("ra", "").at("weapons/gun/homing"), false);
    let missile = import("ra", "[Shot]\nROT=5\n");
    assert_eq!(missile.at("weapons/gun/homing"), json!(null));
}

#[test]
fn later_unguided_shots_go_by_range_and_gravity() {
    const GRAVITY: &str = "[AudioVisual]\nGravity=6\n";
    for game in ["ts", "ra2"] {
        // The root of 3840 x 6 x 1.2 is 166 leptons a tick; at half the gravity, or the default, 117.
        assert_flight(game, &format!("{GRAVITY}[Shot]\nArcing=yes\n"), 15, 24);
        assert_flight(game, &format!("{GRAVITY}[Shot]\nFloater=yes\n"), 15, 33);
        assert_flight(game, "", 15, 33);
        assert_flight(game, &format!("{GRAVITY}[Shot]\nROT=8\n"), 3, 52);
        assert_flight(game, "[Shot]\nInviso=yes\n", 15, 0);
    }
}

#[test]
fn one_or_two_percent_keeps_a_unit_from_picking_a_target() {
    const SNIPER: &str = "[AP]\nVerses=200%,100%,2%,1%,1%,1%,3%,0%,100%,100%,100%\n";
    let pack = import("ra2", &format!("{SNIPER}Versus.light.PassiveAcquire=yes\n"));
    assert_eq!(
        pack.at("warheads/ap/engage"),
        json!({ "plate": "when_attacked", "medium": "when_ordered", "heavy": "when_ordered" })
    );
    pack.checks().passes(
        r#"test("only on an order", function(t)
  local sniper = t:spawn("tank", { house = "a", at = { 10, 10 }, stance = "hunt" })
  local tank = t:spawn("tank", { house = "b", at = { 12, 10 }, stance = "guard" })
  t:run(60)
  t:equal(#t:events("weapon_fired"), 0)
  sniper:attack(tank)
  t:run(20)
  t:equal(#t:events("weapon_fired"), 1)
end)"#,
    );
    assert_eq!(import("ts", SNIPER).at("warheads/ap/engage"), json!(null));
}

#[test]
fn red_alert_fires_pairs_at_most_and_by_the_primary() {
    const SIDEARM: &str = "[TANK]\nSecondary=Side\n[Side]\nDamage=1\nROF=1\n";
    let pack = import("ra", &format!("[Gun]\nBurst=5\n{SIDEARM}"));
    pack.noted("rules.ini:3", "lowered to 2");
    assert_eq!(
        [pack.at("weapons/gun/burst"), pack.at("units/tank/burst")],
        [2, 2]
    );
    let pack = import("ra", &format!("{SIDEARM}Burst=2\n"));
    assert_eq!(pack.at("units/tank/burst"), 1);
    let pack = import("ts", "[Gun]\nBurst=5\nBurstDelay0=7\n");
    assert_eq!(
        [
            pack.at("weapons/gun/burst"),
            pack.at("weapons/gun/burst_gap")
        ],
        [5, 7]
    );
}

#[test]
fn verses_that_are_missing_or_not_whole() {
    for (game, fraction, rest) in [("ra", 1250, 0), ("ts", 12, 100)] {
        let pack = import(game, "[AP]\nVerses=90%,12.5%,60%\n");
        assert_eq!(
            pack.at("warheads/ap/versus"),
            json!({ "none": 90, "wood": fraction, "light": 60, "heavy": rest, "concrete": rest })
        );
        pack.noted("rules.ini:3", &format!("read as {fraction}%"))
            .noted("rules.ini:3", &format!("the rest take {rest}%"));
    }
}

#[test]
fn a_step_of_spread() {
    for (game, spread, leptons) in [("ra", 4, 20.0), ("ts", 4, 12.0), ("ts", 0, 2.0)] {
        let pack = import(game, &format!("[AP]\nSpread={spread}\n"));
        assert_eq!(pack.at("warheads/ap/falloff_step"), leptons / 256.0);
    }
    let flat = import("ts", "[AP]\nSpread=-1\n").at("warheads/ap");
    assert_eq!(json!([flat["splash"], flat["falloff"]]), json!([1.5, null]));
}

#[test]
fn what_explodes() {
    const BOMB: &str = "[Bomb]\nDamage=80\nWarhead=HE\n";
    let usual = format!("Primary=none\n[CombatDamage]\nDeathWeapon=Bomb\n{BOMB}");
    let own = format!("DeathWeapon=Bomb\nDeathWeaponDamageModifier=.5\n{BOMB}");
    for (game, more, blast) in [
        ("ra", "", Some((300, "ap"))),
        ("ra", "Primary=none\nSecondary=Gun\n", Some((300, "he"))),
        ("ts", "", Some((99, "ap"))),
        ("ts", "CollateralDamageCoefficient=2.5\n", Some((750, "ap"))),
        ("ts", "Primary=none\n", None),
        ("ra2", "", Some((10, "ap"))),
        ("ra2", &own, Some((40, "he"))),
        ("ra2", &usual, Some((150, "he"))),
    ] {
        let pack = import(game, &format!("[TANK]\nExplodes=yes\n{more}"));
        let blast = blast.map(|(damage, warhead)| json!({ "damage": damage, "warhead": warhead }));
        assert_eq!(
            pack.at("units/tank/death_blast"),
            json!(blast),
            "{game} {more}"
        );
    }
}

#[test]
fn a_suicide_attack_does_its_harm_once() {
    let more = "[TANK]\nDeathWeapon=Bomb\n[Gun]\nSuicide=yes\n[Bomb]\nDamage=80\nWarhead=HE\n";
    import("ra2", more).checks().passes(
        r#"test("by its death weapon", function(t)
  local truck = t:spawn("tank", { house = "a", at = { 10, 10 } })
  local victim = t:spawn("tank", { house = "b", at = { 11, 10 }, hold_fire = true })
  truck:attack(victim)
  t:run(30)
  t:equal({ truck.alive, victim.hp }, { false, 220 })
  t:equal(t:events("damage_dealt")[1].attacker, truck)
end)"#,
    );
}

#[test]
fn lesser_keys() {
    for (game, more, path, value) in [
        (
            "ts",
            "[Gun]\nIsRailgun=yes\nAmbientDamage=200\n",
            "weapons/gun/damage",
            json!(210),
        ),
        (
            "ts",
            "[Shot]\nAV=yes\n",
            "weapons/gun/only",
            json!(["vehicle"]),
        ),
        ("ts", "[TANK]\nAmmo=0\n", "units/tank/ammo", json!(0)),
        (
            "ts",
            "[TANK]\nTechLevel=1\nBuildLimit=0\n",
            "units/tank/buildable",
            json!(false),
        ),
        (
            "ts",
            "[TANK]\nSpeed=25.9\n",
            "units/tank/speed",
            json!(3.75),
        ),
        ("ts", "", "combat/max_damage", json!(1000)),
        (
            "ts",
            "",
            "economy",
            json!({ "build_ticks": 900, "refund": 50, "sell_ticks": 45, "short_game": true }),
        ),
        (
            "ra",
            "[TANK]\nPrerequisite=POWR\n[POWR]\n[APWR]\n",
            "units/tank/prerequisites",
            json!(["powr/apwr"]),
        ),
    ] {
        assert_eq!(import(game, more).at(path), value, "{more}");
    }
}

#[test]
fn a_primary_that_a_turret_overrules_is_reported() {
    import(
        "ra2",
        "[TANK]\nTurretCount=1\nWeapon1=Side\n[Side]\nDamage=1\n",
    )
    .noted("base.ini:7", "the games use `Weapon1`");
}
