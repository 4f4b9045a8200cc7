//! Where two battles first differ.

use std::collections::BTreeSet;

use brevet::UnitId;
use serde_json::{Value as Json, json};

use crate::arena::{Battle, UnitView};
use crate::commands::run::words::figure;
use crate::viewer::timeline::Timeline;
use crate::viewer::wording::Mention;

const MOST_DIFFERENCES: usize = 4;

/// What differs, then how it is in the old battle and in the new.
type Difference = (String, String, String);

/// How the battles differ now, if they do in anything that can be seen. Their checksums would not
/// do: those differ as soon as a param does.
pub fn find([old, new]: &[Timeline; 2]) -> Option<Json> {
    let (old, new) = (old.battle(), new.battle());
    let ids: BTreeSet<_> = old.units().chain(new.units()).map(|unit| unit.id).collect();
    let of_units = ids.into_iter().flat_map(|id| {
        unit_differences(old, new, id)
            .into_iter()
            .map(move |it| (Some(id), it))
    });
    let of_houses = old
        .houses()
        .into_iter()
        .zip(new.houses())
        .filter(|(old, new)| old.name == new.name && old.credits != new.credits);
    let of_houses = of_houses.map(|(old, new)| {
        (
            None,
            (
                format!("{}, credits", old.name),
                old.credits.to_string(),
                new.credits.to_string(),
            ),
        )
    });
    let mut all = of_units.chain(of_houses).fuse();
    let (units, differences): (Vec<_>, Vec<_>) = all.by_ref().take(MOST_DIFFERENCES).unzip();
    Some(
        json!({ "tick": old.tick().max(new.tick()), "unit": units.first()?, "differences": differences, "more": all.count() }),
    )
}

fn unit_differences(old: &Battle, new: &Battle, id: UnitId) -> Vec<Difference> {
    let (before, after) = match (old.unit(id), new.unit(id)) {
        (Some(before), Some(after)) => (before, after),
        (Some(_), None) => {
            return vec![(Mention::new(old, id).label, "alive".into(), "absent".into())];
        }
        (None, _) => return vec![(Mention::new(new, id).label, "absent".into(), "alive".into())],
    };
    let traits = |battle: &Battle, unit: UnitView| {
        let statuses = battle.runtime().statuses(id);
        [
            ("type", unit.type_id.to_string()),
            ("health", format!("{} / {}", unit.hp, unit.max_hp)),
            ("XP", unit.xp.to_string()),
            ("rank", unit.rank.to_string()),
            (
                "ammo",
                unit.ammo.map_or("unlimited".into(), |it| it.to_string()),
            ),
            (
                "statuses",
                if statuses.is_empty() {
                    "none".into()
                } else {
                    statuses.join(", ")
                },
            ),
            ("place", unit.at.map(figure).join(", ")),
        ]
    };
    let pairs = traits(old, before).into_iter().zip(traits(new, after));
    let differing = pairs.filter(|(before, after)| before != after);
    differing
        .map(|((what, before), (_, after))| {
            (
                format!("{}, {what}", Mention::new(old, id).label),
                before,
                after,
            )
        })
        .collect()
}
