//! What has lately happened in a battle, to search and to open.
//!
//! Each topic keeps its own last lines, so that a storm of hits does not wash out a promotion.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::{Diagnostic, Key, Location, Notice, Runtime, UnitId, Value, Vocabulary};
use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::wording::{Narrator, Role, Word};
use crate::tools::debug::Clue;
use crate::tools::game::{Host, Record, Remark};
use crate::tools::views::Views;
use crate::tools::words::is_promotion;

const KEPT_A_TOPIC: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Topic {
    Hits,
    Deaths,
    Promotions,
    Heals,
    Economy,
    Scripts,
    /// An event that the game has declared itself.
    Game,
    Other,
}

impl Topic {
    fn of(notice: &Notice) -> Option<Self> {
        let (name, cause, fields) = match notice {
            Notice::Event {
                name,
                cause,
                fields,
                ..
            } => (&**name, &**cause, fields),
            Notice::Acted { .. } => return None,
            _ => return Some(Self::Scripts),
        };
        Some(match name {
            // It would drown the rest, and the field shows it.
            "cell_entered" => return None,
            "damage_dealt" => Self::Hits,
            "unit_destroyed" => Self::Deaths,
            "rank_reached" => Self::Promotions,
            "unit_replaced" if is_promotion(fields) => Self::Promotions,
            "unit_healed" => Self::Heals,
            "structure_sold" | "ore_delivered" | "fire_sale" => Self::Economy,
            "unit_created" if cause == "production" => Self::Economy,
            "xp_gained" | "weapon_fired" | "target_changed" | "hp_lost" => Self::Other,
            "cast" | "cast_started" | "cast_broken" | "owner_changed" => Self::Scripts,
            // A full name, as a bonus has.
            _ if cause.contains('.') => Self::Scripts,
            _ => Self::Other,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Search {
    topics: Vec<Topic>,
    /// Words that must all occur.
    #[serde(default)]
    text: String,
    unit: Option<UnitId>,
    /// The most lines to give.
    limit: Option<usize>,
}

/// What the page wants to see the handlers of.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Event(u64),
    /// The latest on this line.
    Failure(Location),
}

struct Line {
    id: u64,
    topic: Topic,
    record: Record,
    cast: Vec<Role>,
    /// The game's own words for the end of its sentence.
    ending: String,
    /// All that it says, in lower case. Most lines are never searched.
    haystack: OnceCell<String>,
}

impl Line {
    fn narrator<'a>(&'a self, runtime: &'a Runtime) -> Narrator<'a> {
        Narrator {
            runtime,
            cast: &self.cast,
            ending: &self.ending,
        }
    }

    fn fields(&self) -> impl Iterator<Item = (&Key, &Value)> {
        let fields = match &self.record.notice {
            Notice::Event { fields, .. } => Some(fields.iter()),
            _ => None,
        };
        fields.into_iter().flatten()
    }

    fn name(&self) -> &str {
        match &self.record.notice {
            Notice::Event { name, .. } => name,
            Notice::Print { .. } => "print",
            Notice::Warning(_) => "warning",
            _ => "script_error",
        }
    }

    fn haystack(&self, runtime: &Runtime) -> &str {
        self.haystack.get_or_init(|| {
            let sentence = self.narrator(runtime).sentence(&self.record.notice);
            let sentence: String = sentence.iter().map(Word::text).collect();
            let fields = self
                .fields()
                .map(|(_, value)| self.narrator(runtime).literal(value));
            let bonuses = self
                .record
                .account
                .iter()
                .filter_map(|step| step.bonus.clone());
            let rest: Vec<_> = fields.chain(bonuses).collect();
            format!("{sentence} {} {}", self.name(), rest.join(" ")).to_lowercase()
        })
    }

    fn summary(&self, runtime: &Runtime) -> Json {
        let words = self.narrator(runtime).sentence(&self.record.notice);
        json!({ "id": self.id, "tick": self.record.tick, "topic": self.topic, "words": words })
    }
}

/// A line's id is its tick and then its place in the tick, so playing a tick again replaces its
/// lines, and leaping over one loses none.
#[derive(Default)]
pub struct Journal {
    topics: BTreeMap<Topic, BTreeMap<u64, Line>>,
    tick: u64,
    next_id: u64,
}

fn ids_of(tick: u64) -> Range<u64> {
    const A_TICK: u64 = 1 << 24;
    tick * A_TICK..(tick + 1) * A_TICK
}

impl Journal {
    /// Takes the records of the battle's present tick. Nothing has been played beyond `latest`.
    pub fn gather(&mut self, battle: &dyn Host, latest: u64, records: Vec<Record>) {
        let tick = battle.tick();
        for lines in self.topics.values_mut() {
            lines.split_off(&ids_of(latest).end);
            if tick != self.tick {
                lines.extract_if(ids_of(tick), |_, _| true).for_each(drop);
            }
        }
        if tick != self.tick {
            self.leap_to(tick);
        }
        for record in records {
            if let Some(topic) = Topic::of(&record.notice) {
                self.add(battle, topic, record);
            }
        }
    }

    fn add(&mut self, battle: &dyn Host, mut topic: Topic, mut record: Record) {
        let remark = match &record.notice {
            Notice::Event { name, fields, .. } => battle.looks().remark(name, fields),
            _ => Remark::default(),
        };
        if remark.is_hidden {
            return;
        }
        if remark.is_routine {
            topic = Topic::Other;
        } else if topic == Topic::Other
            && let Notice::Event { name, .. } = &record.notice
            && !Vocabulary::is_standard(name)
        {
            topic = Topic::Game;
        }
        let (id, lines) = (self.next_id, self.topics.entry(topic).or_default());
        self.next_id += 1;
        if lines.len() == KEPT_A_TOPIC {
            // After a rewind, the future makes room first.
            match lines.last_key_value().is_some_and(|(last, _)| *last > id) {
                true => lines.pop_last(),
                false => lines.pop_first(),
            };
        }
        record.abridge();
        let mut line = Line {
            id,
            topic,
            record,
            cast: Vec::new(),
            ending: remark.ending,
            haystack: OnceCell::new(),
        };
        let units = line.fields().filter_map(|(_, value)| value.as_unit());
        line.cast = units
            .map(|unit| Role::new(battle.runtime(), unit))
            .collect();
        lines.insert(id, line);
    }

    /// Where the next line will go.
    pub fn place(&self) -> u64 {
        self.next_id
    }

    pub fn forget_from(&mut self, place: u64) {
        for lines in self.topics.values_mut() {
            lines.split_off(&place);
        }
    }

    /// Goes on after the lines that a tick has already.
    pub fn leap_to(&mut self, tick: u64) {
        let lasts = self
            .topics
            .values()
            .filter_map(|lines| lines.range(ids_of(tick)).next_back());
        self.next_id = lasts
            .map(|(id, _)| id + 1)
            .max()
            .unwrap_or(ids_of(tick).start);
        self.tick = tick;
    }

    /// The latest lines that match, newest first.
    pub fn search(&self, runtime: &Runtime, search: &Search) -> Json {
        let (text, limit) = (
            search.text.to_lowercase(),
            search.limit.unwrap_or(KEPT_A_TOPIC),
        );
        let matches = |line: &&Line| {
            let mentions = |unit| line.cast.iter().any(|role| role.id() == unit);
            search.unit.is_none_or(mentions)
                && text
                    .split_whitespace()
                    .all(|word| holds(line.haystack(runtime), word))
        };
        let chosen = self
            .topics
            .iter()
            .filter(|(topic, _)| search.topics.contains(topic));
        let latest = chosen.flat_map(|(_, lines)| {
            let past = lines.range(..self.next_id).map(|(_, line)| line);
            past.rev().filter(matches).take(limit)
        });
        let mut found: Vec<_> = latest.collect();
        found.sort_by_key(|line| std::cmp::Reverse(line.id));
        found
            .iter()
            .take(limit)
            .map(|line| line.summary(runtime))
            .collect()
    }

    /// One line with its fields and, for a hit, every step from the weapon to the health lost.
    pub fn detail(&self, runtime: &Runtime, id: u64) -> anyhow::Result<Json> {
        let line = self.line(id)?;
        let account = line.record.account.iter().map(|step| {
            let location = step.location.as_ref().map(ToString::to_string);
            json!({ "step": step.step, "detail": step.detail, "working": step.working, "value": step.value, "bonus": step.bonus, "location": location })
        });
        let mut detail = line.summary(runtime);
        detail["name"] = line.name().into();
        detail["fields"] = line
            .fields()
            .map(|(key, value)| json!([key, line.narrator(runtime).literal(value)]))
            .collect();
        detail["account"] = account.collect();
        if let Notice::Warning(problem)
        | Notice::Failed {
            diagnostic: problem,
            ..
        } = &line.record.notice
        {
            detail["location"] = json!(problem.location.as_ref().map(ToString::to_string));
        }
        Ok(detail)
    }

    fn line(&self, id: u64) -> anyhow::Result<&Line> {
        let line = self.topics.values().find_map(|lines| lines.get(&id));
        line.context("that event is no longer kept: go back to its tick to see it")
    }

    /// A line's tick, and how to find the calls behind it.
    pub fn clue(&self, subject: &Subject) -> anyhow::Result<(u64, Clue)> {
        let line = match subject {
            Subject::Event(id) => self.line(*id)?,
            Subject::Failure(wanted) => {
                let lines = self
                    .topics
                    .get(&Topic::Scripts)
                    .into_iter()
                    .flat_map(BTreeMap::values);
                let mut lines = lines.rev();
                let found = lines.find(|it| {
                    matches!(&it.record.notice, Notice::Failed { diagnostic, .. } if diagnostic.location.as_deref() == Some(wanted))
                });
                found.context("that failure is no longer kept")?
            }
        };
        let units = |line: &Line| BTreeSet::from_iter(line.cast.iter().map(Role::id));
        let clue = match &line.record.notice {
            Notice::Event { name, cause, .. } => {
                let earlier = ids_of(line.record.tick).start..line.id;
                let earlier = self
                    .topics
                    .values()
                    .flat_map(|it| it.range(earlier.clone()));
                let is_like = |other: &Line| other.name() == name && units(other) == units(line);
                Clue::Event {
                    name: name.clone(),
                    cause: cause.clone(),
                    units: units(line),
                    repeat: earlier.filter(|it| is_like(it.1)).count(),
                    bonuses: (line.record.account.iter().filter_map(|it| it.bonus.clone()))
                        .collect(),
                }
            }
            Notice::Print { text, .. } | Notice::Warning(Diagnostic { message: text, .. }) => {
                Clue::Output { text: text.clone() }
            }
            Notice::Failed { bonus, .. }
            | Notice::SwitchedOff { bonus, .. }
            | Notice::Acted { bonus, .. } => Clue::Failure {
                bonus: bonus.clone(),
            },
        };
        Ok((line.record.tick, clue))
    }
}

/// Whether a word occurs, and not as a part of a longer number: `#4` is not in `#45`.
fn holds(text: &str, word: &str) -> bool {
    let is_digit = |it: char| it.is_ascii_digit();
    let runs_on = |left: &str, right: &str| left.ends_with(is_digit) && right.starts_with(is_digit);
    text.match_indices(word)
        .any(|(at, _)| !runs_on(&text[..at], word) && !runs_on(word, &text[at + word.len()..]))
}
