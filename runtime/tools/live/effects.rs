//! What the page shows for a moment, chosen from the standard events and by the game.

use std::collections::VecDeque;

use serde::Serialize;

use crate::tools::game::{Host, Record};
use crate::tools::views::Views;
use crate::tools::words::{is_promotion, type_name};
use crate::{Notice, Table, UnitId};

/// More than the page would draw.
const KEPT: usize = 600;
/// An effect that has not been fetched by this age is not worth showing.
const FRESH_TICKS: u64 = 30;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Effect {
    Fire {
        unit: UnitId,
        look: Option<&'static str>,
    },
    Hit {
        unit: UnitId,
        by: Option<UnitId>,
        amount: i64,
    },
    Heal {
        unit: UnitId,
    },
    Death {
        unit: UnitId,
    },
    Rank {
        unit: UnitId,
        text: String,
    },
    Credits {
        unit: UnitId,
        amount: i64,
    },
    /// A bonus has acted.
    Label {
        unit: UnitId,
        text: String,
    },
    /// One of the game's own.
    #[serde(untagged)]
    Own(serde_json::Value),
}

#[derive(Default)]
pub struct Effects {
    /// Each with its tick.
    recent: VecDeque<(u64, Effect)>,
    /// How many there have ever been.
    count: u64,
    /// A tick, and how many of the game's own effects in it have been taken.
    own: (u64, usize),
}

impl Effects {
    pub fn gather(&mut self, battle: &dyn Host, records: &[Record]) {
        let (tick, own) = (battle.tick(), battle.looks().effects());
        let taken = if self.own.0 == tick { self.own.1 } else { 0 };
        self.own = (tick, own.len());
        let events = records.iter().filter_map(|record| match &record.notice {
            Notice::Event { name, fields, .. } => of_event(battle, name, fields),
            Notice::Acted { bonus, unit, .. } => Some(Effect::Label {
                unit: (*unit)?,
                text: bonus.to_string(),
            }),
            _ => None,
        });
        for effect in events.chain(own.into_iter().skip(taken).map(Effect::Own)) {
            if self.recent.len() == KEPT {
                self.recent.pop_front();
            }
            self.recent.push_back((tick, effect));
            self.count += 1;
        }
    }

    pub fn clear(&mut self) {
        self.recent.clear();
        self.own = Default::default();
    }

    /// Counts on from an earlier battle's, so that the page's cursor stays good.
    pub fn follow(&mut self, earlier: &Self) {
        self.count = earlier.count;
    }

    /// The fresh ones since the cursor `after`, and the cursor to come back with.
    pub fn since(&self, after: Option<u64>, tick: u64) -> (Vec<&Effect>, u64) {
        let unseen = after.map_or(0, |after| self.count.saturating_sub(after));
        let first = (self.recent.len() as u64).saturating_sub(unseen) as usize;
        let fresh = self
            .recent
            .range(first..)
            .filter(|(born, _)| born + FRESH_TICKS >= tick);
        (fresh.map(|(_, effect)| effect).collect(), self.count)
    }
}

fn of_event(battle: &dyn Host, name: &str, fields: &Table) -> Option<Effect> {
    let whole = |key| fields.get(key).as_whole().unwrap_or(0);
    let unit = fields
        .get("victim")
        .as_unit()
        .or(fields.get("unit").as_unit())?;
    Some(match name {
        "weapon_fired" => Effect::Fire {
            unit,
            look: (fields.get("weapon").as_text()).and_then(|it| battle.looks().weapon_look(it)),
        },
        "damage_dealt" => Effect::Hit {
            unit,
            by: fields.get("attacker").as_unit(),
            amount: (fields.get("lost").as_whole()).unwrap_or_else(|| whole("amount")),
        },
        "unit_healed" if whole("restored") > 0 => Effect::Heal { unit },
        "unit_destroyed" => Effect::Death { unit },
        "rank_reached" => Effect::Rank {
            unit,
            text: format!("Rank {}", whole("rank")),
        },
        "unit_replaced" if is_promotion(fields) => Effect::Rank {
            unit,
            text: type_name(battle.runtime(), battle.runtime().type_of(unit)?).to_owned(),
        },
        "structure_sold" => Effect::Credits {
            unit,
            amount: whole("refund"),
        },
        "ore_delivered" => Effect::Credits {
            unit,
            amount: whole("credits"),
        },
        _ => return None,
    })
}
