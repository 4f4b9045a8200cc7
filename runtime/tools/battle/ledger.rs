//! The books of a game that keeps none, from the standard events and from who is alive.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::tools::game::{Books, Host, Record, Replacement, Scenario, Tally};
use crate::tools::views::Views;
use crate::{HouseId, Notice, Table, UnitId, Value};

#[derive(Clone, Serialize, Deserialize)]
pub struct Ledger {
    scenario: String,
    seed: u64,
    last_tick: Option<u64>,
    /// By house, then by type.
    tallies: BTreeMap<HouseId, BTreeMap<Arc<str>, Tally>>,
    living: BTreeMap<UnitId, Member>,
    #[serde(skip)]
    replacements: Vec<Replacement>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    house: HouseId,
    type_id: Arc<str>,
    rank: u32,
}

impl Ledger {
    pub fn new(game: &dyn Host, scenario: Option<&Scenario>, seed: u64) -> Self {
        let ticks = |it: &Scenario| Value::from(it.seconds() * f64::from(game.rate())).as_whole();
        Self {
            scenario: scenario.map(|it| it.name.clone()).unwrap_or_default(),
            seed,
            last_tick: scenario.and_then(ticks).map(|it| it.max(0) as u64),
            tallies: BTreeMap::new(),
            living: BTreeMap::new(),
            replacements: Vec::new(),
        }
    }

    pub fn start_tick(&mut self) {
        self.replacements.clear();
    }

    /// Takes in what has happened since it was last called.
    pub fn enter(&mut self, game: &dyn Host, records: &[Record]) {
        for record in records {
            if let Notice::Event { name, fields, .. } = &record.notice {
                self.event(game, name, fields);
            }
        }
        let runtime = game.runtime();
        for unit in runtime.units() {
            self.enlist(game, unit);
        }
        let dead = self.living.extract_if(.., |unit, _| !runtime.alive(*unit));
        for (_, member) in Vec::from_iter(dead) {
            self.tally(&member).losses += 1;
        }
    }

    fn tally(&mut self, member: &Member) -> &mut Tally {
        let of_house = self.tallies.entry(member.house).or_default();
        of_house.entry(member.type_id.clone()).or_default()
    }

    fn enlist(&mut self, game: &dyn Host, unit: UnitId) -> Option<()> {
        if !self.living.contains_key(&unit) {
            let member = Member::of(game, unit)?;
            self.tally(&member).fielded += 1;
            self.living.insert(unit, member);
        }
        Some(())
    }

    fn event(&mut self, game: &dyn Host, name: &str, fields: &Table) -> Option<()> {
        let unit = |field| fields.get(field).as_unit();
        let member = |field| {
            let unit = unit(field)?;
            (self.living.get(&unit).cloned()).or_else(|| Member::of(game, unit))
        };
        let foe = |actor, subject| {
            let (actor, subject) = (member(actor)?, member(subject)?.house);
            let is_friend = actor.house == subject || game.parts().1.allied(actor.house, subject);
            (!is_friend).then_some(actor)
        };
        match name {
            "unit_created" => self.enlist(game, unit("unit")?)?,
            "unit_destroyed" => {
                let killer = foe("killer", "unit")?;
                self.tally(&killer).kills += 1;
            }
            "damage_dealt" => {
                let lost = fields.get("lost").as_whole();
                let lost = lost.or(fields.get("amount").as_whole())?;
                let attacker = foe("attacker", "victim")?;
                let tally = self.tally(&attacker);
                tally.damage = tally.damage.saturating_add(lost);
            }
            "rank_reached" => {
                let (id, mut member) = (unit("unit")?, member("unit")?);
                member.rank = fields.get("rank").as_whole()? as u32;
                self.tally(&member).promotions += 1;
                self.living.entry(id).and_modify(|it| *it = member);
            }
            "owner_changed" => {
                let house = fields.get("to").as_house()?;
                self.living.get_mut(&unit("unit")?)?.house = house;
            }
            "unit_replaced" => {
                let (id, old) = (unit("unit")?, member("unit")?);
                let (new, is_promotion) =
                    (Member::of(game, id)?, fields.get("promotion").as_bool()?);
                self.tally(&old).promotions += u64::from(is_promotion);
                let tally = self.tally(&new);
                (tally.fielded, tally.replacements) = (tally.fielded + 1, tally.replacements + 1);
                let change = Replacement::new(id, old.rank, new.type_id.clone(), is_promotion);
                self.replacements.push(change);
                self.living.insert(id, new);
            }
            _ => {}
        }
        Some(())
    }
}

impl Member {
    fn of(game: &dyn Host, unit: UnitId) -> Option<Self> {
        let runtime = game.runtime();
        Some(Self {
            house: runtime.house_of(unit)?,
            type_id: runtime.type_of(unit)?.into(),
            rank: runtime.rank(unit),
        })
    }
}

impl Books for Ledger {
    fn scenario(&self) -> &str {
        &self.scenario
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn last_tick(&self) -> Option<u64> {
        self.last_tick
    }

    fn tallies(&self, house: HouseId) -> BTreeMap<Arc<str>, Tally> {
        self.tallies.get(&house).cloned().unwrap_or_default()
    }

    fn replacements(&self) -> Vec<Replacement> {
        self.replacements.clone()
    }
}
