//! The meters and stats that packs declare.
//!
//! Their names have no pack in front, so packs that declare `mana` share it. The latest pack's
//! figures hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::declare::{Statement, Verb};
use super::{Compiled, LARGEST, names};
use crate::core::vocabulary::{Entry, StatId};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// Every unit may have each meter, and each change to its bonuses looks at all of its stats.
const MOST_METERS: usize = 64;
const MOST_STATS: usize = 128;

pub(crate) struct MeterSpec {
    pub name: Arc<str>,
    /// Each a stat, with its base.
    pub max: (StatId, f64),
    pub regen: (StatId, f64),
    /// `None` if it starts full.
    pub start: Option<f64>,
}

pub(super) fn declare(
    program: &mut Compiled,
    statements: &[Statement],
    problems: &mut Vec<Diagnostic>,
) {
    for (verb, what, most) in [
        (Verb::Stat, "stat", MOST_STATS),
        (Verb::Meter, "meter", MOST_METERS),
    ] {
        let mut calls = Vec::from_iter(statements.iter().filter(|it| it.verb == verb));
        calls.sort_by_key(|it| it.pack);
        let mut latest = BTreeMap::<&str, &Statement>::new();
        for call in calls {
            let earlier = latest.get(&*call.name);
            let checked = match earlier {
                Some(earlier) if earlier.pack == call.pack && earlier.options != call.options => {
                    let problem = format!("the {what} `{}` is declared twice", call.name);
                    let help = format!("give it the figures that it has at {}", earlier.location);
                    Err(Diagnostic::error(problem).help(help))
                }
                None if latest.len() >= most => Err(Diagnostic::error(format!(
                    "packs may declare at most {most} {what}s"
                ))),
                _ => check(call, what),
            };
            match checked {
                Ok(()) => _ = latest.insert(&call.name, call),
                Err(problem) => problems.push(program.blame(problem, &call.location, &[])),
            }
        }
        latest.into_values().for_each(|it| add(program, it));
    }
}

fn check(call: &Statement, what: &str) -> Result<(), Diagnostic> {
    names::check(&call.name)
        .map_err(|it| it.help("a name has 1 to 100 bytes and no `.` or `=`"))?;
    let keys: &[&str] = match call.verb {
        Verb::Meter if call.name == super::CREDITS => {
            let help = "a house has credits already, and a cast's `cost` may name them";
            return Err(Diagnostic::error("`credits` cannot be a meter").help(help));
        }
        Verb::Meter => &["max", "regen", "start"],
        _ => &["default"],
    };
    call.options.check_keys(&format!("a {what}"), keys)?;
    for (key, value) in call.options.named(what)? {
        let problem = match value.as_number() {
            None => value.mismatch(&format!("`{key}`"), "a number"),
            Some(..0.0) if matches!(key, "max" | "start") => {
                Diagnostic::error(format!("`{key}` of a meter must not be negative"))
            }
            Some(_) => continue,
        };
        return Err(problem.under(key));
    }
    Ok(())
}

fn add(program: &mut Compiled, call: &Statement) {
    let figure =
        |key| Value::as_number(call.options.get(key)).map(|it| it.clamp(-LARGEST, LARGEST));
    // One that the game has stays the game's, so a pack may declare what only some games offer.
    let mut stat = |name: &str, key| {
        let (stats, base) = (&mut program.words.stats, figure(key).unwrap_or(0.0));
        let place = stats.iter().position(|it| it.name == name);
        let place = place.unwrap_or(stats.len());
        if stats.get(place).is_none_or(|it| it.id.is_none()) {
            stats.splice(place..stats.len().min(place + 1), [Entry::stat(name, base)]);
        }
        (StatId(place), base)
    };
    if call.verb == Verb::Stat {
        stat(&call.name, "default");
        return;
    }
    let meter = MeterSpec {
        name: call.name.as_str().into(),
        max: stat(&format!("max_{}", call.name), "max"),
        regen: stat(&format!("{}_regen", call.name), "regen"),
        start: figure("start"),
    };
    program.meters.push(meter);
}

impl Compiled {
    pub fn meter(&self, name: &str) -> Result<usize, Diagnostic> {
        let found = self.meters.binary_search_by(|it| (*it.name).cmp(name));
        found.map_err(|_| {
            let unknown = Diagnostic::unknown("meter", name, self.meters.iter().map(|it| &it.name));
            match crate::packs::error::near_miss(name, self.meters.iter().map(|it| &it.name)) {
                Some(_) => unknown,
                None => unknown.help(format!("declare it: `meter(\"{name}\", {{ max = 100 }})`")),
            }
        })
    }
}
