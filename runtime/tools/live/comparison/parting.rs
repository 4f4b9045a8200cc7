//! Where two battles first differ.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::UnitId;
use crate::tools::battle::Battle;
use crate::tools::live::timeline::Timeline;
use crate::tools::live::wording::Mention;
use crate::tools::views::{UnitView, Views};
use crate::tools::words::figure;

const MOST_DIFFERENCES: usize = 4;

/// What differs, then how it is in the old battle and in the new.
type Difference = (String, String, String);

/// How the battles differ now, if they do in anything that can be seen. Their checksums would not
/// do: those differ as soon as a param does.
pub fn find([old, new]: &[Timeline; 2]) -> Option<Json> {
    let (old, new) = (old.battle(), new.battle());
    let mut pairs = BTreeMap::<_, [Option<UnitView>; 2]>::new();
    for (side, battle) in [old, new].into_iter().enumerate() {
        for unit in battle.units() {
            let pair = pairs.entry(unit.id).or_default();
            pair[side] = Some(unit);
        }
    }
    let of_units = pairs.into_iter().flat_map(|(id, pair)| {
        unit_differences([old, new], id, pair)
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
                old.credits.unwrap_or(0).to_string(),
                new.credits.unwrap_or(0).to_string(),
            ),
        )
    });
    let mut all = of_units.chain(of_houses).fuse();
    let (units, differences): (Vec<_>, Vec<_>) = all.by_ref().take(MOST_DIFFERENCES).unzip();
    Some(
        json!({ "tick": old.tick().max(new.tick()), "unit": units.first()?, "differences": differences, "more": all.count() }),
    )
}

fn unit_differences(
    [old, new]: [&Battle; 2],
    id: UnitId,
    pair: [Option<UnitView>; 2],
) -> Vec<Difference> {
    let label = |battle: &Battle| Mention::new(battle.runtime(), id).label;
    let (before, after) = match pair {
        [Some(before), Some(after)] => (before, after),
        [Some(_), None] => return vec![(label(old), "alive".into(), "absent".into())],
        [None, _] => return vec![(label(new), "absent".into(), "alive".into())],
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
            ("place", unit.at.unwrap_or_default().map(figure).join(", ")),
        ]
    };
    let pairs = traits(old, before).into_iter().zip(traits(new, after));
    let differing = pairs.filter(|(before, after)| before != after);
    differing
        .map(|((what, before), (_, after))| (format!("{}, {what}", label(old)), before, after))
        .collect()
}
