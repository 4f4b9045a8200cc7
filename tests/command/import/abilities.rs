//! Special units. Each family of keys has a small file in `abilities/`, and Lua tests that run it.

use super::{Imported, ONE_TANK, RED_ALERT_2, count};
use crate::workspace::Workspace;

const COMMON: &str = include_str!("abilities/common.ini");

/// Imports `rules.ini` over the common targets and arms.
#[track_caller]
fn import(rules: &str) -> Imported {
    let workspace = Workspace::new();
    workspace.write("common.ini", COMMON);
    workspace.write("rules.ini", rules);
    Imported::with(workspace, &["common.ini", "rules.ini"])
}

macro_rules! families {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            let pack = import(include_str!(concat!("abilities/", stringify!($name), ".ini")));
            let is_idle = |topic| topic == "scenario" || topic == "unread_section";
            let notes: Vec<_> = pack.notes().filter(|it| !is_idle(it["topic"].as_str().unwrap())).collect();
            assert!(notes.is_empty(), "{notes:#?}");
            pack.workspace.write("pack/tests/lib/field.lua", include_str!("abilities/field.lua"));
            pack.checks().passes(include_str!(concat!("abilities/", stringify!($name), ".lua")));
            pack.fight(&["--ticks", "300"]);
        })*

        const FAMILIES: &[&str] = &[$(include_str!(concat!("abilities/", stringify!($name), ".ini"))),*];
    };
}

families!(
    deploying,
    engineer,
    gattling,
    mind_control,
    parasite,
    shields,
    spawns,
    temporal,
    transports
);

#[test]
fn a_file_with_none_of_the_keys_gets_no_script() {
    let pack = Imported::from(RED_ALERT_2);
    assert!(!pack.workspace.path("pack/abilities.lua").exists());
    assert!(
        !pack
            .workspace
            .read("pack/scenarios/default.toml")
            .contains("autocast")
    );
}

#[test]
fn the_default_battle_deploys() {
    let log = import(include_str!("abilities/deploying.ini")).fight(&["--ticks", "200"]);
    assert!(count(&log, "unit_replaced") > 0);
}

#[test]
fn bad_values_are_noted_at_their_lines() {
    // The tank's section takes four lines.
    for (keys, line, piece) in [
        ("Engineer=maybe", 5, "is not yes or no"),
        ("ImmuneToPsionics=perhaps", 5, "is not yes or no"),
        ("DeploysInto=HUTT", 5, "did you mean `HUT`?"),
        ("DeploysInto=MAN", 5, "does not name a structure"),
        ("DeployFire=yes\nDeployFireWeapon=7", 6, "is lowered to 1"),
        ("IsSimpleDeployer=yes", 5, "without `DeployFire`"),
        ("OpenTopped=yes", 5, "without `Passengers`"),
        (
            "Gunner=yes\nWeaponCount=2\nIFVMode=2",
            7,
            "is past the last weapon",
        ),
        (
            "Gunner=yes\nWeaponCount=2\nWeapon2=Gunn",
            7,
            "names no weapon",
        ),
        (
            "IsGattling=yes\nWeaponStages=many",
            6,
            "is not a whole number",
        ),
        (
            "IsGattling=yes\nWeaponStages=2\nStage1=9",
            3,
            "has no `Stage2`",
        ),
        (
            "IsGattling=yes\nWeaponStages=2\nStage1=9\nStage2=5",
            8,
            "is raised to 9",
        ),
        ("Spawns=JET", 5, "without a `Spawner` weapon"),
        (
            "Primary=Gun\nSpawns=JETT\n[Gun]\nSpawner=yes",
            6,
            "did you mean `JET`?",
        ),
        (
            "Primary=Gun\nSpawns=JET\nSpawnsNumber=999\n[Gun]\nSpawner=yes",
            7,
            "is lowered to 50",
        ),
        (
            "Primary=Gun\nSpawns=TANK\nSpawnsNumber=1\n[Gun]\nSpawner=yes",
            3,
            "is no aircraft",
        ),
        (
            "[Gun]\nDamage=-3\n[Plain]\nMindControl=yes",
            6,
            "is raised to 1",
        ),
        (
            "[Plain]\nMindControl=yes\nParasite=yes",
            7,
            "beside `MindControl`",
        ),
        ("ShieldType=Nothing", 5, "names no shield"),
        ("ShieldType=Plain", 5, "with no `Strength`"),
        (
            "ShieldType=S\n[S]\nStrength=5\nRespawn=soon",
            8,
            "is not a number",
        ),
        (
            "ShieldType=S\n[S]\nStrength=5\nArmor=wood",
            3,
            "here it is the type's own",
        ),
    ] {
        let pack = import(&format!("{}{keys}\n", ONE_TANK.replace("TANK", "ODD")));
        pack.noted(&format!("rules.ini:{line}"), piece).checks();
    }
}

#[test]
fn extreme_figures_still_load_and_fight() {
    for figure in ["0", "-1", "99999999999999999999", "x"] {
        for rules in FAMILIES {
            let lines = rules.lines().map(|line| match line.split_once('=') {
                Some((key, value)) if value.starts_with(char::is_numeric) && key != "Verses" => {
                    format!("{key}={figure}\n")
                }
                _ => format!("{line}\n"),
            });
            import(&lines.collect::<String>())
                .checks()
                .fight(&["--ticks", "60"]);
        }
    }
}
