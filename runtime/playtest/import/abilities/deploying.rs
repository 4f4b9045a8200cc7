//! Deploying: into another type, or to fire another weapon.

use super::modes::{Modes, Slot, flag};
use super::script::{Param, Script};
use crate::import::catalog::Item;
use crate::import::lua::{number, string};
use crate::import::notes::Topic;
use crate::import::roster::Kind;
use crate::import::units::Draft;
use crate::import::weapons::Weapon;
use crate::import::{MAX_TICKS, Rules};

/// The reach of a blast whose warhead has no `CellSpread`: its own cell.
const OWN_CELL: f64 = 0.5;

/// `DeploysInto` and `UndeploysInto`.
pub fn add_morph(draft: &Draft, weapons: &[Weapon], script: &mut Script) {
    let (rules, is_structure) = (draft.rules, draft.unit.kind == Kind::Structure);
    let key = if is_structure {
        "UndeploysInto"
    } else {
        "DeploysInto"
    };
    let types = &rules.roster.types;
    let Some((field, index)) = draft
        .view
        .get(key)
        .and_then(|it| Some((it, types.resolve(it)?)))
    else {
        return;
    };
    if (rules.roster.kinds[index] == Kind::Structure) == is_structure {
        let wanted = if is_structure {
            "a type that moves"
        } else {
            "a structure"
        };
        return field.note(
            Topic::BadValue,
            format!("does not name {wanted}, and is left out"),
        );
    }
    let (own, other) = (draft.item, &types.items[index]);
    let (mobile, structure) = if is_structure {
        (other, own)
    } else {
        (own, other)
    };
    let mut params = vec![("into", string(&other.id))];
    let gun = siege_gun(rules, weapons, mobile, structure);
    params.extend(gun.map(|it| ("weapon", string(it.id))));
    if !is_structure && draft.view.is("DeployToFire") && gun.is_some() {
        params.push(("to_fire", "true".into()));
    }
    if !is_structure && rules.ini.view(structure.section).is("ConstructionYard") {
        params.push(("at_once", "true".into()));
    }
    script.grant("deploy", draft.unit.id, &params);
}

/// The structure's weapon, if that is what the vehicle deploys for.
fn siege_gun<'a>(
    rules: &Rules,
    weapons: &'a [Weapon<'a>],
    mobile: &Item,
    structure: &Item,
) -> Option<&'a Weapon<'a>> {
    let (mobile, structure) = (
        rules.ini.view(mobile.section),
        rules.ini.view(structure.section),
    );
    let [own, gun] = [&mobile, &structure].map(|view| {
        let field = view.get("Primary").or(view.get("Weapon1"))?;
        Some(&weapons[rules.roster.weapons.position(field.text)?])
    });
    let is_gain = |gun: &&Weapon| mobile.is("DeployToFire") || own.is_none_or(|it| it.id != gun.id);
    let is_base = structure.is("ConstructionYard") || structure.is("Refinery");
    let is_pair = mobile.has_any(&["DeploysInto"]);
    gun.filter(is_gain)
        .filter(|it| it.damage > 0 && is_pair && !is_base)
}

/// `DeployFire`. Gives the weapons that it sets off where it stands, if it does that.
pub fn add_weapon<'a>(
    draft: &Draft<'a>,
    modes: &mut Modes<'a>,
    script: &mut Script,
) -> Vec<&'a Weapon<'a>> {
    let key = if draft.unit.kind == Kind::Infantry {
        "Deployer"
    } else {
        "IsSimpleDeployer"
    };
    // Each is for its own kind only, but either shows what its author meant.
    let deploys = flag(draft, "Deployer").or(flag(draft, "IsSimpleDeployer"));
    let fires = flag(draft, "DeployFire");
    let Some(fires) = fires else {
        deploys.inspect(|it| it.note(Topic::Unsupported, "has no effect without `DeployFire`"));
        return Vec::new();
    };
    let slot = draft.view.whole("DeployFireWeapon", -1..=1).unwrap_or(1);
    let [primary, secondary] = modes.own();
    let (deployed, other) = if slot == 0 {
        (primary, secondary)
    } else {
        (secondary, primary)
    };
    let Some(usual) = deployed[0].filter(|it| it.hits_anything && slot >= 0) else {
        fires.note(
            Topic::Unsupported,
            "has no effect: `DeployFireWeapon` picks no weapon that fires",
        );
        return Vec::new();
    };
    let by_rank = [usual, deployed[1].unwrap_or(usual)];
    // Only what is fired from afar needs a stance.
    let is_blast = usual.view.is("AreaFire");
    let refusal = match is_blast {
        true if usual.has_other_effect || usual.effect.is_some() || usual.damage <= 1 => {
            Some("has no effect: its weapon works by something other than damage".to_owned())
        }
        false if deploys.is_none() => Some(format!("has no effect without `{key}`")),
        _ => None,
    };
    if let Some(problem) = refusal {
        fires.note(Topic::Unsupported, problem);
    } else if modes.claim(fires) {
        match is_blast {
            true => {
                add_blast(draft, by_rank, other, modes, script);
                return by_rank.into();
            }
            false => add_stance(draft, by_rank, modes, script),
        }
    }
    Vec::new()
}

fn add_stance<'a>(
    draft: &Draft,
    by_rank: [&'a Weapon<'a>; 2],
    modes: &mut Modes<'a>,
    script: &mut Script,
) {
    let [primary, secondary] = modes.own();
    let is_secondary = secondary[0].is_some_and(|it| it.id == by_rank[0].id);
    let packed = if is_secondary {
        modes.push_only(primary)
    } else {
        0
    };
    let deployed = modes.push_only(by_rank.map(Some));
    let riding = match draft.view.whole("OpenTransportWeapon", -1..=1) {
        Some(slot @ 0..) if (slot == 1) == is_secondary => deployed,
        _ => packed,
    };
    let params = by_rank.map(|weapon| {
        vec![
            ("packed", packed.to_string()),
            ("deployed", deployed.to_string()),
            ("riding", riding.to_string()),
            ("to_fire", primary[0].is_none().to_string()),
            ("weapon", string(weapon.id)),
        ]
    });
    script.grant_by_rank("deploy_weapon", &draft.unit, params);
}

fn add_blast<'a>(
    draft: &Draft,
    by_rank: [&Weapon; 2],
    other: Slot<'a>,
    modes: &mut Modes<'a>,
    script: &mut Script,
) {
    let delay = draft
        .view
        .whole("UndeployDelay", -1..=MAX_TICKS)
        .unwrap_or(0);
    // With another weapon to carry, it does not shoot this one.
    let loadout = if other[0].is_some() {
        modes.push_only(other)
    } else {
        0
    };
    let params = by_rank.map(|weapon| -> Vec<Param> {
        let splash = weapon.warhead.map_or(0.0, |it| it.1.splash);
        vec![
            ("weapon", string(weapon.id)),
            ("radius", number(splash.max(OWN_CELL))),
            ("cooldown", delay.max(weapon.rof).to_string()),
            ("loadout", loadout.to_string()),
        ]
    });
    script.grant_by_rank("deploy_blast", &draft.unit, params);
}
