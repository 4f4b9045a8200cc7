//! "Replay with my edit": one recording, fought under two editions in step on a thread of its own.
//!
//! What differs between the editions holds from the first tick. Everything else that was done to
//! the battle, values set in the page included, is done to both sides at its tick.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Weak};

use anyhow::bail;
use brevet::{Error, HouseId, UnitId};
use serde_json::{Value as Json, json};

use super::edition::Edition;
use super::timeline::{Change, Entry, Recording, Timeline};
use super::wording::{self, Mention, type_name};
use crate::arena::{Battle, UnitView};
use crate::commands::run::words::{count, figure};

/// Scripts may recurse as deeply here as in the battle on screen.
const STACK_BYTES: usize = 16 << 20;
const MOST_DIFFERENCES: usize = 4;

/// Dropping it stops the replay.
pub struct Comparison {
    /// In thousandths.
    progress: Arc<AtomicU32>,
    done: Receiver<Result<Json, Error>>,
    report: Option<Json>,
}

impl Comparison {
    pub fn start(recording: Recording, editions: [Arc<Edition>; 2]) -> std::io::Result<Self> {
        let progress = Arc::new(AtomicU32::new(0));
        let wanted = Arc::downgrade(&progress);
        let (finish, done) = mpsc::channel();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(move || finish.send(fight(&recording, &editions, &wanted)).ok())?;
        Ok(Self {
            progress,
            done,
            report: None,
        })
    }

    pub fn poll(&mut self) -> anyhow::Result<Json> {
        match self.done.try_recv() {
            Ok(report) => self.report = Some(report?),
            Err(TryRecvError::Disconnected) if self.report.is_none() => {
                bail!("the replay has stopped")
            }
            Err(_) => {}
        }
        let progress = f64::from(self.progress.load(Ordering::Relaxed)) / 1000.0;
        Ok(json!({ "progress": progress, "report": self.report }))
    }
}

fn fight(
    recording: &Recording,
    [old, new]: &[Arc<Edition>; 2],
    progress: &Weak<AtomicU32>,
) -> Result<Json, Error> {
    let side = |own, other| {
        let mut side = Timeline::replay(recast(recording, own, other)?)?;
        side.battle_mut().trace(false);
        Ok::<_, Error>(side)
    };
    let mut sides = [side(old, new)?, side(new, old)?];
    let mut parting = parting(&sides);
    while sides.iter().any(|side| side.battle().outcome().is_none()) {
        let Some(progress) = progress.upgrade() else {
            return Ok(Json::Null);
        };
        for side in &mut sides {
            side.step();
            side.battle_mut().take_records();
        }
        parting = parting.or_else(|| self::parting(&sides));
        let [old, new] = sides.each_ref().map(Timeline::battle);
        let share = old.tick().max(new.tick()) * 1000 / old.last_tick().unwrap_or(u64::MAX).max(1);
        progress.store(share as u32, Ordering::Relaxed);
    }
    let mut rows = BTreeSet::new();
    for house in sides.iter().flat_map(|side| side.battle().houses()) {
        rows.extend(house.types.into_keys().map(|id| (house.id, id)));
    }
    let inputs = recording
        .entries
        .iter()
        .filter(|it| matches!(it.change, Change::Input(_)));
    Ok(json!({
        "changes": new.changes(old),
        "inputs": inputs.count(),
        "parting": parting,
        "sides": sides.each_ref().map(|side| report(side, &rows)),
    }))
}

/// The recording as one side plays it: under `own`'s packs throughout, and with `own`'s values
/// wherever those differ from the `other` side's.
pub fn recast(recording: &Recording, own: &Edition, other: &Edition) -> Result<Recording, Error> {
    let pinned = own.differing_keys(other);
    let with_values_of = |recorded: &Edition| {
        let mut edition = own.clone();
        for key in own.differing_keys(recorded).difference(&pinned) {
            edition.set(key, recorded.value(key));
        }
        if edition.differs_from(own) {
            edition.compile_forgivingly()?;
        }
        Ok::<_, Error>(Arc::new(edition))
    };
    let opening = with_values_of(&recording.opening)?;
    let (mut current, mut entries) = (opening.clone(), Vec::new());
    for entry in &recording.entries {
        match &entry.change {
            Change::Input(_) => entries.push(entry.clone()),
            Change::Code(recorded) => {
                let before = std::mem::replace(&mut current, with_values_of(recorded)?);
                if current.differs_from(&before) {
                    let (change, label) = (
                        Change::Code(current.clone()),
                        current.changes(&before).join(", "),
                    );
                    entries.push(Entry {
                        tick: entry.tick,
                        change,
                        label,
                    });
                }
            }
            Change::Forgotten => {}
        }
    }
    Ok(Recording {
        scenario: recording.scenario.clone(),
        seed: recording.seed,
        opening,
        entries,
    })
}

/// `rows` are the types of each house that either side has fielded.
fn report(side: &Timeline, rows: &BTreeSet<(HouseId, Arc<str>)>) -> Json {
    let battle = side.battle();
    let (houses, units) = (battle.houses(), Vec::from_iter(battle.units()));
    let tallies = rows.iter().map(|(house, id)| {
        let survivors = units
            .iter()
            .filter(|it| it.house == *house && it.type_id == *id)
            .count();
        let tally = houses
            .iter()
            .find(|it| it.id == *house)
            .and_then(|it| it.types.get(id));
        let (kills, damage, promotions) =
            tally.map_or((0, 0, 0), |it| (it.kills, it.damage, it.promotions));
        let figures = (survivors, kills, damage, promotions);
        json!({ "house": house, "type": id, "name": type_name(battle, id), "figures": figures })
    });
    let failures = battle.runtime().failures().iter();
    let failures = failures.map(|it| format!("`{}` failed: {}", it.bonus, it.diagnostic));
    let skipped = (side.skipped() > 0)
        .then(|| format!("{} could not be repeated.", count(side.skipped(), "input")));
    json!({
        "outcome": wording::outcome(battle),
        "ticks": battle.tick(),
        "tallies": Json::from_iter(tallies),
        "samples": side.history().samples(),
        "remarks": Vec::from_iter(failures.chain(skipped)),
    })
}

/// What differs, then how it is in the old battle and in the new.
type Difference = (String, String, String);

/// How the battles differ now, if they do in anything that can be seen. Their checksums would not
/// do: those differ as soon as a param does.
fn parting([old, new]: &[Timeline; 2]) -> Option<Json> {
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
        .filter(|(old, new)| old.credits != new.credits);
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
    let (units, differences): (Vec<_>, Vec<_>) =
        of_units.chain(of_houses).take(MOST_DIFFERENCES).unzip();
    Some(
        json!({ "tick": old.tick().max(new.tick()), "unit": units.first()?, "differences": differences }),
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
