//! Events as sentences.

use std::sync::Arc;

use serde::Serialize;

use crate::tools::battle::Battle;
use crate::tools::words::{figure, is_promotion, literal, name, type_name};
use crate::{HouseId, Notice, Runtime, Table, UnitId, Value};

/// A unit in a sentence, which the page colours and links.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Mention {
    /// The unit.
    pub id: UnitId,
    /// Its type's name and its number.
    pub label: String,
    /// Its owner.
    pub house: HouseId,
}

impl Mention {
    /// A unit as it is now.
    pub fn new(runtime: &Runtime, id: UnitId) -> Self {
        Role::new(runtime, id).mention(runtime)
    }
}

/// What a unit was when something happened. It may since have been promoted, or be long dead.
pub struct Role {
    id: UnitId,
    type_id: Arc<str>,
    house: HouseId,
}

impl Role {
    pub fn new(runtime: &Runtime, id: UnitId) -> Self {
        Self {
            id,
            type_id: runtime.type_of(id).unwrap_or_default().into(),
            house: runtime.house_of(id).unwrap_or(HouseId(0)),
        }
    }

    pub fn id(&self) -> UnitId {
        self.id
    }

    fn mention(&self, runtime: &Runtime) -> Mention {
        let label = format!("{} #{}", type_name(runtime, &self.type_id), self.id.0);
        Mention {
            id: self.id,
            label,
            house: self.house,
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Word {
    Text(String),
    Unit(Mention),
}

impl Word {
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Unit(unit) => &unit.label,
        }
    }
}

/// Stands for a `unit_replaced` that is one.
const PROMOTION: &str = "a promotion";

/// The first pattern for an event whose fields are all there is used.
const PATTERNS: &[(&str, &str)] = &[
    ("damage_dealt", "{attacker} hits {victim} for {lost}"),
    ("damage_dealt", "{attacker} hits {victim} for {amount}"),
    ("damage_dealt", "{victim} loses {lost}"),
    ("unit_destroyed", "{killer} destroys {unit}"),
    ("unit_destroyed", "{unit} is destroyed"),
    ("unit_healed", "{healer} heals {unit} by {restored}"),
    ("unit_healed", "{unit} regains {restored}"),
    ("rank_reached", "{unit} reaches rank {rank}"),
    (PROMOTION, "{unit} is promoted from {old_type}"),
    ("unit_replaced", "{unit} is changed from {old_type}"),
    ("unit_created", "{unit} arrives"),
    ("xp_gained", "{unit} earns {amount} XP"),
    ("weapon_fired", "{unit} fires {weapon} at {target}"),
    ("weapon_fired", "{unit} fires at {target}"),
    ("status_added", "{unit} is {status}"),
    ("status_removed", "{unit} is no longer {status}"),
    ("cast", "{unit} casts {name} at {target}"),
    ("cast", "{unit} casts {name}"),
    ("cast", "{house} casts {name}"),
    ("cast_started", "{unit} begins {name}"),
    ("cast_broken", "{unit} breaks off {name}"),
    ("owner_changed", "{unit} passes from {from} to {to}"),
    ("hp_lost", "{unit} is down by {amount}"),
    ("unit_dying", "{unit} is dying"),
    ("structure_sold", "{house} sells {unit} for {refund}"),
    ("ore_delivered", "{unit} delivers ore worth {credits}"),
    ("fire_sale", "{house} holds a fire sale"),
];

/// Causes that go without saying.
const PLAIN_CAUSES: [&str; 4] = ["weapon", "behaviour", "scenario", "player"];

/// Words one event.
pub struct Narrator<'a> {
    pub runtime: &'a Runtime,
    pub cast: &'a [Role],
    /// The game's own words for the end of the sentence.
    pub ending: &'a str,
}

impl Narrator<'_> {
    pub fn sentence(&self, notice: &Notice) -> Vec<Word> {
        let text = match notice {
            Notice::Event {
                name,
                cause,
                fields,
                ..
            } => return self.event(name, cause, fields),
            Notice::Print { bonus, text, .. } => format!("{bonus} prints: {text}"),
            Notice::Warning(warning) => format!("warning: {warning}"),
            Notice::Failed {
                bonus, diagnostic, ..
            } => format!("{bonus} fails: {diagnostic}"),
            Notice::SwitchedOff {
                bonus, diagnostic, ..
            } => format!("{bonus} is switched off: {diagnostic}"),
            _ => String::new(),
        };
        vec![Word::Text(text)]
    }

    fn event(&self, name: &str, cause: &str, fields: &Table) -> Vec<Word> {
        let is_promoted = name == "unit_replaced" && is_promotion(fields);
        let wanted = if is_promoted { PROMOTION } else { name };
        let patterns = PATTERNS.iter().filter(|(event, _)| *event == wanted);
        let mut filled = patterns.filter_map(|(_, pattern)| self.fill(pattern, fields));
        let mut words = filled.next().unwrap_or_else(|| self.listing(name, fields));
        words.extend((!self.ending.is_empty()).then(|| Word::Text(self.ending.to_owned())));
        if !PLAIN_CAUSES.contains(&cause) {
            words.push(Word::Text(format!(" ({cause})")));
        }
        words
    }

    fn fill(&self, pattern: &str, fields: &Table) -> Option<Vec<Word>> {
        let pieces = pattern.split(['{', '}']).enumerate();
        let words = pieces.map(|(index, piece)| match index % 2 {
            0 => Some(Word::Text(piece.to_owned())),
            _ => Some(fields.get(piece))
                .filter(|it| !it.is_nil())
                .map(|it| self.word(it)),
        });
        words.collect()
    }

    /// An event with no pattern, such as a pack's own: its name, then its fields.
    fn listing(&self, name: &str, fields: &Table) -> Vec<Word> {
        let fields = fields
            .iter()
            .flat_map(|(key, value)| [Word::Text(format!(" · {key} ")), self.word(value)]);
        [Word::Text(name.to_owned())]
            .into_iter()
            .chain(fields)
            .collect()
    }

    fn word(&self, value: &Value) -> Word {
        Word::Text(match value {
            Value::Unit(unit) => return Word::Unit(self.mention(*unit)),
            Value::Text(text) => text.to_string(),
            Value::Number(number) => figure(*number),
            Value::Type(id) => type_name(self.runtime, id).to_owned(),
            Value::House(_) => name(self.runtime, value),
            _ => literal(self.runtime, value),
        })
    }

    fn mention(&self, id: UnitId) -> Mention {
        let role = self.cast.iter().find(|role| role.id == id);
        role.map_or_else(
            || Mention::new(self.runtime, id),
            |role| role.mention(self.runtime),
        )
    }

    /// A field's value as Lua has it.
    pub fn literal(&self, value: &Value) -> String {
        let role = self
            .cast
            .iter()
            .find(|role| value.as_unit() == Some(role.id));
        role.map_or_else(
            || literal(self.runtime, value),
            |role| format!("{}#{}", role.type_id, role.id.0),
        )
    }
}

/// How a battle ended, if it has.
pub fn outcome(battle: &Battle) -> Option<String> {
    battle
        .outcome()
        .map(|outcome| match outcome.winners.as_slice() {
            _ if outcome.time_up => "Time is up".to_owned(),
            [] => "Nobody wins".to_owned(),
            winners => format!("Victory for {}", winners.join(" and ")),
        })
}
