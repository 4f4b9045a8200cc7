//! Events and inputs as sentences.

use std::collections::BTreeMap;
use std::sync::Arc;

use brevet::{HouseId, Notice, Table, UnitId, Value};
use serde::Serialize;

use crate::arena::{Battle, Input};
use crate::commands::run::account::is_promotion;
use crate::commands::run::words::{figure, literal, name};

/// A unit in a sentence, which the page colours and links.
#[derive(Serialize)]
pub struct Mention {
    pub id: UnitId,
    pub label: String,
    pub house: HouseId,
}

impl Mention {
    pub fn new(battle: &Battle, id: UnitId) -> Self {
        Role::new(battle, id).mention(battle)
    }
}

/// What a unit was when something happened. It may since have been promoted, or be long dead.
pub struct Role {
    id: UnitId,
    type_id: Arc<str>,
    house: HouseId,
}

impl Role {
    pub fn new(battle: &Battle, id: UnitId) -> Self {
        Self {
            id,
            type_id: battle.type_of(id),
            house: battle.house_of(id),
        }
    }

    pub fn id(&self) -> UnitId {
        self.id
    }

    fn mention(&self, battle: &Battle) -> Mention {
        let label = format!("{} #{}", type_name(battle, &self.type_id), self.id.0);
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

pub fn type_name<'a>(battle: &'a Battle, id: &'a str) -> &'a str {
    let data = battle.data().units.get(id);
    data.and_then(|it| it.name.as_deref()).unwrap_or(id)
}

/// Stands for a `unit_replaced` that is one.
const PROMOTION: &str = "a promotion";

/// The first pattern for an event whose fields are all there is used.
const PATTERNS: &[(&str, &str)] = &[
    ("damage_dealt", "{attacker} hits {victim} for {lost}"),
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
    ("status_added", "{unit} is {status}"),
    ("status_removed", "{unit} is no longer {status}"),
    ("structure_sold", "{house} sells {unit} for {refund}"),
    ("ore_delivered", "{unit} delivers ore worth {credits}"),
    (
        "fire_sale",
        "{house} holds a fire sale, selling {sold} and sparing {spared}",
    ),
];

/// Causes that go without saying.
const PLAIN_CAUSES: [&str; 4] = ["weapon", "behaviour", "scenario", "player"];

/// Words one event.
pub struct Narrator<'a> {
    pub battle: &'a Battle,
    pub cast: &'a [Role],
    /// Lists of types that a pattern may name as it does fields.
    pub aside: &'a Table,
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
        if !PLAIN_CAUSES.contains(&cause) {
            words.push(Word::Text(format!(" ({cause})")));
        }
        words
    }

    fn fill(&self, pattern: &str, fields: &Table) -> Option<Vec<Word>> {
        let pieces = pattern.split(['{', '}']).enumerate();
        let words = pieces.map(|(index, piece)| match index % 2 {
            0 => Some(Word::Text(piece.to_owned())),
            _ if !self.aside.get(piece).is_nil() => Some(self.types(self.aside.get(piece).items())),
            _ => Some(fields.get(piece))
                .filter(|it| !it.is_nil())
                .map(|it| self.word(it)),
        });
        words.collect()
    }

    /// As in `Barracks, Silo ×2`.
    fn types(&self, types: &[Value]) -> Word {
        let mut counts = BTreeMap::new();
        for id in types.iter().filter_map(Value::as_text) {
            *counts.entry(type_name(self.battle, id)).or_insert(0) += 1;
        }
        let names = counts.into_iter().map(|(name, count)| match count {
            1 => name.to_owned(),
            _ => format!("{name} ×{count}"),
        });
        Word::Text(match types {
            [] => "nothing".to_owned(),
            _ => Vec::from_iter(names).join(", "),
        })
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
            Value::Type(id) => type_name(self.battle, id).to_owned(),
            Value::House(_) => name(self.battle, value),
            _ => literal(self.battle, value),
        })
    }

    fn mention(&self, id: UnitId) -> Mention {
        let role = self.cast.iter().find(|role| role.id == id);
        role.map_or_else(
            || Mention::new(self.battle, id),
            |role| role.mention(self.battle),
        )
    }

    /// A field's value as Lua has it.
    pub fn literal(&self, value: &Value) -> String {
        let role = self
            .cast
            .iter()
            .find(|role| value.as_unit() == Some(role.id));
        role.map_or_else(
            || literal(self.battle, value),
            |role| format!("{}#{}", role.type_id, role.id.0),
        )
    }
}

/// A label for an input's mark on the timeline.
pub fn input(input: &Input) -> String {
    match input {
        Input::Spawn(spawn) => format!("spawn {} for {}", spawn.type_id, spawn.house),
        Input::SetRank { unit, rank } => format!("give #{} rank {rank}", unit.0),
        Input::SetHp { unit, hp } => format!("give #{} {hp} HP", unit.0),
        Input::Move { unit, .. } => format!("move #{}", unit.0),
        Input::Attack { unit, target } => format!("#{} attacks #{}", unit.0, target.0),
        Input::Sell { unit } => format!("sell #{}", unit.0),
        Input::Chronoshift { unit, .. } => format!("chronoshift #{}", unit.0),
        Input::Build { type_id, .. } => format!("build {type_id}"),
        Input::Hold { held: true, .. } => "hold a build".to_owned(),
        Input::Hold { held: false, .. } => "resume a build".to_owned(),
        Input::Cancel { .. } => "cancel a build".to_owned(),
        Input::FireSale { .. } => "fire sale".to_owned(),
        Input::Eval { source, .. } => source.chars().take(80).collect(),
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
