//! `Spawns`: the aircraft or the missiles that a `Spawner` weapon launches.

use super::effects::StandIn;
use super::modes::Modes;
use super::script::{Param, Script};
use crate::import::ini::{Field, View};
use crate::import::lua::string;
use crate::import::notes::Topic;
use crate::import::roster::Kind;
use crate::import::units::Draft;
use crate::import::{MAX_TICKS, MAX_WHOLE, Rules};

/// Many times what any stock type has, and few enough for one handler to create.
const MAX_SPAWNS: i64 = 50;
/// The stock missiles: the key that names each, then those of its damage and warhead, by rank.
const MISSILES: [(&str, [&str; 2], [&str; 2]); 3] = [
    (
        "V3RocketType",
        ["V3RocketDamage", "V3RocketEliteDamage"],
        ["V3Warhead", "V3EliteWarhead"],
    ),
    (
        "DMislType",
        ["DMislDamage", "DMislEliteDamage"],
        ["DMislWarhead", "DMislEliteWarhead"],
    ),
    (
        "CMislType",
        ["CMislDamage", "CMislEliteDamage"],
        ["CMislWarhead", "CMislEliteWarhead"],
    ),
];

pub fn add(draft: &Draft, modes: &Modes, script: &mut Script) {
    let field = draft.view.get("Spawns").filter(|it| !it.is_none());
    let outcome = match (field, StandIn::find(draft, modes, |it| it.is_spawner)) {
        (Some(field), Some(launcher)) => launch(draft, field, &launcher, script),
        (Some(field), None) => {
            return field.note(Topic::BadValue, "does nothing without a `Spawner` weapon");
        }
        (None, Some(_)) => Err("it has no `Spawns`"),
        (None, None) => Ok(()),
    };
    if let Err(reason) = outcome {
        let problem =
            format!("launches nothing, and its `Spawner` weapon is an ordinary shot: {reason}");
        draft.view.note(Topic::Unsupported, problem);
    }
}

fn launch(
    draft: &Draft,
    field: Field,
    launcher: &StandIn,
    script: &mut Script,
) -> Result<(), &'static str> {
    let (rules, view) = (draft.rules, &draft.view);
    let index = rules
        .roster
        .types
        .resolve(field)
        .ok_or("`Spawns` names no type")?;
    let craft = &rules.roster.types.items[index];
    let craft_view = rules.ini.view(craft.section);
    let count = view.whole("SpawnsNumber", 0..=MAX_SPAWNS).unwrap_or(0);
    let rebuild = view
        .whole("SpawnRegenRate", 0..=MAX_TICKS)
        .unwrap_or(0)
        .max(1);
    let rearm = view.whole("SpawnReloadRate", 0..=MAX_TICKS).unwrap_or(0);
    if count == 0 {
        return Err("its `SpawnsNumber` is 0");
    } else if rules.roster.kinds[index] != Kind::Aircraft {
        return Err("what it `Spawns` is no aircraft");
    } else if craft_view.get("Spawns").is_some_and(|it| !it.is_none()) {
        return Err("what it `Spawns` has `Spawns` too");
    } else if !launcher.by_rank[0].hits_anything {
        return Err("that weapon's projectile reaches neither ground nor air");
    }
    let common = || vec![("type", string(&craft.id)), ("count", count.to_string())];
    let is_missile = craft_view.is("MissileSpawn");
    if let Some(payloads) = payloads(rules, index, &craft_view) {
        let params = launcher.params(|weapon, rank| {
            let cooldown = ("cooldown", rebuild.max(weapon.rof).to_string());
            [common(), vec![cooldown], payloads[rank].clone()].concat()
        });
        script.grant_by_rank("missile_launcher", &draft.unit, params);
    } else if is_missile {
        return Err("no key such as `V3RocketType` or `Missile.Custom` gives its missile a damage");
    } else {
        let times = vec![
            ("rebuild", rebuild.to_string()),
            ("rearm", rearm.to_string()),
        ];
        let params = launcher.params(|_, _| [common(), times.clone()].concat());
        script.grant_by_rank("carrier", &draft.unit, params);
    }
    Ok(())
}

/// A missile's `damage` and `warhead`, by its launcher's rank; `None` for any other craft.
fn payloads(rules: &Rules, index: usize, craft: &View) -> Option<[Vec<Param>; 2]> {
    let general = rules.ini.named("General");
    let (damages, warheads) = if craft.is("Missile.Custom") {
        let damages = ["Missile.Damage", "Missile.EliteDamage"].map(|it| craft.get(it));
        (
            damages,
            ["Missile.Warhead", "Missile.EliteWarhead"].map(|it| craft.get(it)),
        )
    } else {
        let named = |key| rules.roster.types.resolve(general.get(key)?);
        let (_, damages, warheads) = MISSILES.iter().find(|it| named(it.0) == Some(index))?;
        (
            damages.map(|it| general.get(it)),
            warheads.map(|it| rules.combat_figure(it)),
        )
    };
    let usual = damages[0]?;
    Some([0, 1].map(|rank| {
        let damage = damages[rank].unwrap_or(usual).whole(0..=MAX_WHOLE);
        let warhead = warheads[rank].or(warheads[0]);
        let warhead = warhead.and_then(|it| rules.roster.warheads.id_of(it));
        vec![
            ("damage", damage.to_string()),
            ("warhead", string(warhead.unwrap_or(""))),
        ]
    }))
}
