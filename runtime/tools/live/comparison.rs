//! "Replay with my edit": one recording, fought under two editions in step on a thread of its own.
//!
//! What differs between the editions holds from the first tick, a changed scenario too. Everything
//! else that was done to the battle, values set in the page included, is done to both at its tick.

mod parting;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Weak};

use crate::Error;
use anyhow::bail;
use serde_json::{Value as Json, json};

use super::edition::Edition;
use super::timeline::{Change, Entry, Recording, Timeline};
use super::wording;
use crate::tools::game::Scenario;
use crate::tools::setup::STACK_BYTES;
use crate::tools::views::Views;
use crate::tools::words::{count, type_name};

/// What one of the two battles starts from.
pub struct Side {
    pub edition: Arc<Edition>,
    pub scenario: Scenario,
    pub seed: u64,
}

/// Dropping it stops the replay.
pub struct Comparison {
    /// In thousandths.
    progress: Arc<AtomicU32>,
    done: Receiver<Result<Json, Error>>,
    report: Option<Json>,
}

impl Comparison {
    /// `caveat` is said in the report.
    pub fn start(
        recording: Recording,
        sides: [Side; 2],
        caveat: Option<String>,
    ) -> std::io::Result<Self> {
        let progress = Arc::new(AtomicU32::new(0));
        let wanted = Arc::downgrade(&progress);
        let (finish, done) = mpsc::channel();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(move || finish.send(fight(&recording, &sides, caveat, &wanted)).ok())?;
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
    [old, new]: &[Side; 2],
    caveat: Option<String>,
    progress: &Weak<AtomicU32>,
) -> Result<Json, Error> {
    let side = |own: &Side, other| {
        own.edition.compile()?.check(&own.scenario)?;
        let mut side = Timeline::replay(own.recast(recording, other)?)?;
        side.battle_mut().trace(false);
        Ok::<_, Error>(side)
    };
    let mut sides = [side(old, new)?, side(new, old)?];
    let changes = changes([old, new], &sides);
    let mut parting = parting::find(&sides);
    while sides.iter().any(|side| side.battle().outcome().is_none()) {
        let Some(progress) = progress.upgrade() else {
            return Ok(Json::Null);
        };
        for side in &mut sides {
            side.step();
            side.battle_mut().take_records();
        }
        parting = parting.or_else(|| parting::find(&sides));
        let [old, new] = sides.each_ref().map(Timeline::battle);
        let share =
            old.tick().max(new.tick()) * 1000 / old.books().last_tick().unwrap_or(u64::MAX).max(1);
        progress.store(share as u32, Ordering::Relaxed);
    }
    let mut rows = BTreeSet::new();
    for battle in sides.each_ref().map(Timeline::battle) {
        for house in battle.houses() {
            let types = battle.books().tallies(house.id).into_keys();
            rows.extend(types.map(|id| (house.name.clone(), id)));
        }
    }
    Ok(json!({
        "changes": changes,
        "terms": terms([old, new], recording).chain(caveat).collect::<Json>(),
        "parting": parting,
        "sides": sides.each_mut().map(|side| report(side, &rows)),
    }))
}

/// What differs between the battles as they begin. Tests and other scenarios have no part in them.
fn changes([old, new]: [&Side; 2], [before, after]: &[Timeline; 2]) -> Vec<String> {
    let [before, after] = [before, after].map(|it| it.battle().runtime().program());
    let played = Some(new.scenario.file()).filter(|_| !new.scenario.is_like(&old.scenario));
    let mut idle = after.packs().changes(before.packs());
    idle.retain(|change| {
        let file = change.file();
        let is_aside = file.file.starts_with("tests/") || file.file.starts_with("scenarios/");
        is_aside && Some(file) != played.as_ref()
    });
    let mut changes = after.changes(before);
    changes.retain(|line| idle.iter().all(|it| it.to_string() != *line));
    changes
}

/// Sentences that say what else was fought.
fn terms([old, new]: [&Side; 2], field: &Recording) -> impl Iterator<Item = String> {
    let name = &new.scenario.name;
    let is_afield = |side: &Side| field.scenario.iter().any(|it| it.is_like(&side.scenario));
    let scenario = match (old.scenario.is_like(&new.scenario), is_afield(new)) {
        (false, _) => format!("Each side fights `{name}` as its own files have it"),
        (true, true) => format!("Both sides fight `{name}`"),
        (true, false) if field.scenario.is_none() => {
            format!("Both sides fight `{name}` from its beginning, and not from the save")
        }
        (true, false) => {
            format!("Both sides fight `{name}` as its file has it, not as it is on the field")
        }
    };
    let seeds = match old.seed == new.seed {
        true => format!("seed {}", new.seed),
        false => format!("seeds {} and {}", old.seed, new.seed),
    };
    let entries = field.entries.iter();
    let inputs = entries
        .filter(|it| matches!(it.change, Change::Input(_)))
        .count();
    let repeated = (inputs > 0).then(|| {
        let doubt = match is_afield(old) && is_afield(new) {
            true => "",
            false => " In a changed scenario, a unit's number may be another unit's.",
        };
        format!("Both repeat your {}.{doubt}", count(inputs, "input"))
    });
    [format!("{scenario}, with {seeds}.")]
        .into_iter()
        .chain(repeated)
}

impl Side {
    /// The recording as this side plays it: under its packs throughout, and with its values wherever
    /// those differ from the `other` side's.
    pub fn recast(&self, recording: &Recording, other: &Self) -> Result<Recording, Error> {
        let (own, other) = (&*self.edition, &*other.edition);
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
            scenario: Some(self.scenario.clone()),
            seed: self.seed,
            opening,
            entries,
        })
    }
}

/// `rows` are the types of each house that either side has fielded.
fn report(side: &mut Timeline, rows: &BTreeSet<(String, Arc<str>)>) -> Json {
    let refusals = side.take_refusals();
    let battle = side.battle();
    let (houses, units) = (battle.houses(), battle.units());
    let tallies = rows.iter().map(|(house, id)| {
        let view = houses.iter().find(|it| it.name == *house);
        let survivors = units
            .iter()
            .filter(|it| view.is_some_and(|view| view.id == it.house) && it.type_id == *id)
            .count();
        let tally = view.and_then(|it| battle.books().tallies(it.id).remove(id));
        let (kills, damage, promotions) =
            tally.map_or((0, 0, 0), |it| (it.kills, it.damage, it.promotions));
        let figures = (survivors, kills, damage, promotions);
        json!({ "house": house, "type": id, "name": type_name(battle.runtime(), id), "figures": figures })
    });
    let failures = battle.runtime().failures().iter();
    let failures = failures.map(|it| format!("`{}` failed: {}", it.bonus, it.diagnostic));
    let skipped = refusals.first().map(|first| {
        let inputs = count(refusals.len(), "input");
        format!("{inputs} could not be repeated, beginning with {first}")
    });
    json!({
        "outcome": wording::outcome(battle),
        "ticks": battle.tick(),
        "houses": Json::from_iter(houses.iter().map(|it| &*it.name)),
        "tallies": Json::from_iter(tallies),
        "samples": side.history().samples(),
        "remarks": Vec::from_iter(failures.chain(skipped)),
    })
}
