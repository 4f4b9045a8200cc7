//! The test that a state from outside must pass, so that the rest of the arena may trust it.

use std::collections::BTreeMap;

use brevet::{HouseId, UnitId};

use super::state::State;
use super::unit::{Errand, Unit};
use crate::arena::figures::{
    MAX_FIELDS, MAX_FIGURE, MAX_HOUSES, MAX_NESTING, MAX_SIDE, MAX_WATERS, is_thousandths,
};
use crate::arena::geometry::{ANYWHERE, CELL, Point, Rect, is_distance, leptons};
use crate::arena::parts::{House, Mine, OreField, Shot, Task};

impl State {
    /// Names the first part of it that no battle could have produced.
    pub fn flaw(&self) -> Option<&'static str> {
        let side = CELL..=leptons(MAX_SIDE);
        if !side.contains(&self.size.x) || !side.contains(&self.size.y) {
            return Some("map");
        }
        let water = |it: &Rect| self.holds(it.min) && self.holds(it.max);
        let field =
            |it: &OreField| self.holds(it.at) && is_distance(it.radius) && is_thousandths(it.ore);
        let mine =
            |it: &Mine| self.holds(it.at) && self.knows(it.layer.house) && is_amount(it.amount);
        let parts = [
            ("map", is_distance(self.jitter)),
            ("water", are(&self.water, MAX_WATERS, water)),
            ("ore", are(self.fields.all(), MAX_FIELDS, field)),
            ("houses", are(&self.houses, MAX_HOUSES, House::is_sound)),
            ("houses", self.victor.is_none_or(|it| self.knows(it))),
            ("units", self.units.is_sorted_by(|a, b| a.id < b.id)),
            ("units", self.units.iter().all(|it| self.is_sound_unit(it))),
            ("passengers", self.are_passengers_sound()),
            ("shots", self.shots.iter().all(|it| self.is_sound_shot(it))),
            ("mines", self.mines.iter().all(mine)),
            ("orders", self.agenda.iter().all(|it| self.is_sound(it))),
        ];
        parts.into_iter().find(|it| !it.1).map(|(part, _)| part)
    }

    fn holds(&self, point: Point) -> bool {
        self.map().contains(point)
    }

    fn knows(&self, house: HouseId) -> bool {
        (house.0 as usize) < self.houses.len()
    }

    fn is_sound_unit(&self, unit: &Unit) -> bool {
        let goal = match unit.intent.errand {
            Some(Errand::Move(goal)) => Some(goal),
            Some(Errand::Gather(field)) if field >= self.fields.all().len() => return false,
            _ => None,
        };
        let (home, motion) = (unit.shifted.map(|(home, _)| home), &unit.motion);
        let points = [Some(unit.at), goal, home, motion.waypoint, motion.sidestep];
        points.into_iter().flatten().all(|point| self.holds(point))
            && self.knows(unit.house)
            && (1..=MAX_FIGURE).contains(&unit.hp)
            && [motion.facing.x, motion.facing.y]
                .iter()
                .all(|it| it.unsigned_abs() <= ANYWHERE as u32)
            && is_thousandths(unit.load)
            && unit.firing.is_sound()
    }

    /// Transports and passengers agree on who is inside whom, and nothing is inside itself.
    fn are_passengers_sound(&self) -> bool {
        let ride = |unit: &Unit| Some((unit.id, unit.transport?));
        let rides: BTreeMap<UnitId, UnitId> = self.units.iter().filter_map(ride).collect();
        let seated: usize = self.units.iter().map(|unit| unit.passengers.len()).sum();
        seated == rides.len()
            && self.units.iter().all(|unit| {
                let mut outward = std::iter::successors(Some(&unit.id), |id| rides.get(id));
                let is_aboard = |id| rides.get(id) == Some(&unit.id);
                outward.nth(MAX_NESTING).is_none()
                    && unit.passengers.iter().is_sorted_by(|a, b| a < b)
                    && unit.passengers.iter().all(is_aboard)
            })
    }

    fn is_sound_shot(&self, shot: &Shot) -> bool {
        let points = [shot.from, shot.at, shot.to];
        points.into_iter().all(|point| self.holds(point))
            && (1..=ANYWHERE).contains(&shot.speed)
            && is_amount(shot.strike.amount)
            && shot.strike.attacker.iter().all(|it| self.knows(it.house))
    }

    fn is_sound(&self, task: &Task) -> bool {
        match task {
            Task::Arrival(group) => group.is_in_bounds(),
            Task::Detonation { planter, .. } => self.knows(planter.house),
            Task::Order(_) | Task::Return(_) | Task::Sale { .. } => true,
        }
    }
}

fn are<T>(items: &[T], most: usize, is_sound: impl Fn(&T) -> bool) -> bool {
    items.len() <= most && items.iter().all(is_sound)
}

fn is_amount(amount: i64) -> bool {
    (0..=MAX_FIGURE).contains(&amount)
}

#[cfg(test)]
mod tests {
    use brevet::{Options, Packs};
    use serde_json::{Value, json};

    use crate::arena::{Battle, BattleSnapshot, Rules, Scenario};

    /// The JSON pointer of every number, of the first and last items of a list only.
    fn numbers(value: &Value, path: &str) -> Vec<String> {
        let inner = |key: &dyn std::fmt::Display, item| numbers(item, &format!("{path}/{key}"));
        match value {
            Value::Number(_) => vec![path.to_owned()],
            Value::Object(entries) => entries
                .iter()
                .flat_map(|(key, it)| inner(key, it))
                .collect(),
            Value::Array(items) => {
                let ends = items
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| [0, items.len() - 1].contains(at));
                ends.flat_map(|(at, it)| inner(&at, it)).collect()
            }
            _ => Vec::new(),
        }
    }

    #[test]
    fn a_damaged_state_is_refused_or_plays_on() {
        let folder = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/command/arena/proving-ground"
        );
        let packs = Packs::load(&[folder]).unwrap();
        let rules = Rules::load(&packs, &Options::default()).unwrap();
        let file = packs
            .iter()
            .last()
            .unwrap()
            .data("scenarios/default.toml")
            .unwrap();
        let scenario = Scenario::read(&brevet::tools::Scenario::new("default", file)).unwrap();
        let mut battle = Battle::start(rules, &scenario, 1, false).unwrap();
        (0..55).for_each(|_| battle.step());
        let sound = battle.snapshot();
        let stored = serde_json::to_value(&sound.world).unwrap();
        let (mut refused, mut played) = (0, 0);
        for path in numbers(&stored, "") {
            for figure in [
                json!(0),
                json!(i32::MIN),
                json!(i32::MAX),
                json!(i64::MAX),
                json!(u64::MAX),
            ] {
                let mut damaged = stored.clone();
                *damaged.pointer_mut(&path).unwrap() = figure;
                let Ok(world) = serde_json::from_value(damaged) else {
                    continue;
                };
                if battle
                    .restore(BattleSnapshot {
                        runtime: sound.runtime.clone(),
                        world,
                    })
                    .is_err()
                {
                    refused += 1;
                    continue;
                }
                (0..6).for_each(|_| battle.step());
                played += usize::from(battle.runtime().houses().count() == 2);
            }
        }
        assert!(
            refused > 50 && played > 50,
            "{refused} refused and {played} played"
        );
    }
}
