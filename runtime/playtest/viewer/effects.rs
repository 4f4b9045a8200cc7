//! What the page shows for a moment, chosen from events and from weapons' data.

use std::collections::VecDeque;

use brevet::{Notice, Table, UnitId};
use serde::Serialize;

use super::wording::type_name;
use crate::arena::{Battle, Data, Look, Record};
use crate::commands::run::account::is_promotion;

/// More than the page would draw.
const KEPT: usize = 600;
/// An effect that has not been fetched by this age is not worth showing.
const FRESH_TICKS: u64 = 30;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Effect {
    /// `from` is given for a shot that was never in flight.
    Impact {
        from: Option<[f64; 2]>,
        at: [f64; 2],
        radius: f64,
        look: &'static str,
    },
    Fire {
        unit: UnitId,
        look: &'static str,
    },
    Hit {
        unit: UnitId,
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
}

#[derive(Default)]
pub struct Effects {
    /// Each with its tick.
    recent: VecDeque<(u64, Effect)>,
    /// How many there have ever been.
    count: u64,
    /// A tick, and how many of its impacts have been taken.
    impacts: (u64, usize),
}

impl Effects {
    pub fn gather(&mut self, battle: &Battle, records: &[Record]) {
        let tick = battle.tick();
        let taken = if self.impacts.0 == tick {
            self.impacts.1
        } else {
            0
        };
        self.impacts = (tick, battle.impacts().len());
        let impacts = battle.impacts().iter().skip(taken).map(|impact| {
            let id = impact.weapon.as_deref().unwrap_or_default();
            let is_instant = battle
                .data()
                .weapons
                .get(id)
                .is_some_and(|it| it.projectile_speed.is_none());
            let from = is_instant.then_some(impact.from);
            Effect::Impact {
                from,
                at: impact.at,
                radius: impact.radius,
                look: look(battle.data(), id),
            }
        });
        let events = records.iter().filter_map(|record| match &record.notice {
            Notice::Event { name, fields, .. } => of_event(battle, name, fields),
            Notice::Acted { bonus, unit, .. } => Some(Effect::Label {
                unit: (*unit)?,
                text: bonus.to_string(),
            }),
            _ => None,
        });
        for effect in events.chain(impacts) {
            if self.recent.len() == KEPT {
                self.recent.pop_front();
            }
            self.recent.push_back((tick, effect));
            self.count += 1;
        }
    }

    pub fn clear(&mut self) {
        self.recent.clear();
        self.impacts = Default::default();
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

fn of_event(battle: &Battle, name: &str, fields: &Table) -> Option<Effect> {
    let whole = |key| fields.get(key).as_whole().unwrap_or(0);
    let unit = fields
        .get("victim")
        .as_unit()
        .or(fields.get("unit").as_unit())?;
    Some(match name {
        "weapon_fired" => Effect::Fire {
            unit,
            look: look(battle.data(), fields.get("weapon").as_text()?),
        },
        "damage_dealt" => Effect::Hit {
            unit,
            amount: whole("lost"),
        },
        "unit_healed" if whole("restored") > 0 => Effect::Heal { unit },
        "unit_destroyed" => Effect::Death { unit },
        "rank_reached" => Effect::Rank {
            unit,
            text: format!("Rank {}", whole("rank")),
        },
        "unit_replaced" if is_promotion(fields) => Effect::Rank {
            unit,
            text: type_name(battle, &battle.type_of(unit)).to_owned(),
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

/// How a weapon is drawn: as its data says, or else as its figures suggest.
pub fn look(data: &Data, weapon: &str) -> &'static str {
    const HEAVY: i64 = 60;
    let Some(weapon) = data.weapons.get(weapon) else {
        return "shell";
    };
    match (weapon.look, weapon.projectile_speed) {
        _ if weapon.damage < 0 => "heal",
        (Some(Look::Bullet), _) => "bullet",
        (Some(Look::Shell), _) => "shell",
        (Some(Look::Missile), _) => "missile",
        (Some(Look::Flame), _) => "flame",
        (Some(Look::Arc), _) => "arc",
        (Some(Look::Beam), _) => "beam",
        (None, None) if weapon.damage < HEAVY => "bullet",
        (None, _) => "shell",
    }
}
