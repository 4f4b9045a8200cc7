//! The test that a state from outside must pass, so that the rest of the arena may trust it.

use std::collections::BTreeMap;

use brevet::{HouseId, UnitId};

use crate::arena::figures::{
    MAX_BURST, MAX_CELLS, MAX_CREDITS, MAX_FIELDS, MAX_FIGURE, MAX_HOUSES, MAX_NESTING, MAX_TICKS,
    MAX_WATERS, THOUSANDTHS,
};
use crate::arena::geometry::{ANYWHERE, CELL, Point, Rect, leptons};
use crate::arena::state::{Build, Deed, Errand, Flight, House, Mine, OreField, State, Tally, Unit};

/// Beyond any count that a real battle reaches, and far from overflow.
const MAX_COUNT: u64 = 1 << 52;

impl State {
    /// Names the first part of it that no battle could have produced.
    pub(in crate::arena) fn flaw(&self) -> Option<&'static str> {
        let side = CELL..=leptons(MAX_CELLS);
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
            (
                "water",
                self.water.len() <= MAX_WATERS && self.water.iter().all(water),
            ),
            (
                "ore",
                self.fields.len() <= MAX_FIELDS && self.fields.iter().all(field),
            ),
            (
                "houses",
                self.houses.len() <= MAX_HOUSES && self.houses.iter().all(is_sound_house),
            ),
            ("units", self.units.is_sorted_by(|a, b| a.id < b.id)),
            (
                "units",
                self.units.iter().all(|unit| self.is_sound_unit(unit)),
            ),
            ("passengers", self.are_passengers_sound()),
            (
                "shots",
                self.shots.iter().all(|shot| self.is_sound_shot(shot)),
            ),
            ("mines", self.mines.values().all(mine)),
            (
                "orders",
                self.agenda
                    .values()
                    .flatten()
                    .all(|deed| self.is_sound_deed(deed)),
            ),
        ];
        parts
            .into_iter()
            .find(|(_, sound)| !sound)
            .map(|(part, _)| part)
    }

    fn holds(&self, point: Point) -> bool {
        self.map().contains(point)
    }

    fn knows(&self, house: HouseId) -> bool {
        (house.0 as usize) < self.houses.len()
    }

    fn is_sound_unit(&self, unit: &Unit) -> bool {
        let goal = match unit.mind.errand {
            Some(Errand::Move(goal)) => Some(goal),
            Some(Errand::Gather(field)) if field >= self.fields.len() => return false,
            _ => None,
        };
        let home = unit.shifted.map(|(home, _)| home);
        let points = [
            Some(unit.at),
            goal,
            home,
            unit.legs.waypoint,
            unit.legs.sidestep,
        ];
        points.into_iter().flatten().all(|point| self.holds(point))
            && self.knows(unit.house)
            && (1..=MAX_FIGURE).contains(&unit.hp)
            && is_thousandths(unit.load)
            && is_thousandths(unit.arms.spent)
            && unit.arms.fired <= MAX_BURST
            && unit.arms.ready_at.max(unit.arms.reloading) <= MAX_COUNT
            && unit.arms.pace.is_none_or(|it| it.fixed <= MAX_TICKS)
    }

    /// Transports and passengers agree on who is inside whom, and nothing is inside itself.
    fn are_passengers_sound(&self) -> bool {
        let rides = self
            .units
            .iter()
            .filter_map(|unit| Some((unit.id, unit.transport?)));
        let rides: BTreeMap<UnitId, UnitId> = rides.collect();
        let seated: usize = self.units.iter().map(|unit| unit.passengers.len()).sum();
        seated == rides.len()
            && self.units.iter().all(|unit| {
                let mut outward = std::iter::successors(Some(&unit.id), |id| rides.get(id));
                outward.nth(MAX_NESTING).is_none()
                    && unit.passengers.is_sorted_by(|a, b| a < b)
                    && unit
                        .passengers
                        .iter()
                        .all(|id| rides.get(id) == Some(&unit.id))
            })
    }

    fn is_sound_shot(&self, shot: &Flight) -> bool {
        [shot.from, shot.at, shot.to]
            .into_iter()
            .all(|point| self.holds(point))
            && (1..=ANYWHERE).contains(&shot.speed)
            && is_amount(shot.strike.amount)
            && shot
                .strike
                .attacker
                .as_ref()
                .is_none_or(|it| self.knows(it.house))
    }

    fn is_sound_deed(&self, deed: &Deed) -> bool {
        match deed {
            Deed::Arrival(group) => group.is_in_bounds(),
            Deed::Detonation { planter, .. } => self.knows(planter.house),
            Deed::Order(_) | Deed::Return(_) | Deed::Sale { .. } => true,
        }
    }
}

fn is_sound_house(house: &House) -> bool {
    let is_credits = |credits: i64| (-MAX_CREDITS..=MAX_CREDITS).contains(&credits);
    let build = |it: &Build| {
        is_credits(it.price)
            && is_credits(it.paid)
            && it.progress <= it.ticks
            && it.ticks <= MAX_TICKS
    };
    let tally = |it: &Tally| {
        let reached = it.reached.iter().map(|reached| reached.units);
        let mut counts = reached.chain([
            it.fielded,
            it.replacements,
            it.kills,
            it.losses,
            it.promotions,
        ]);
        counts.all(|count| count <= MAX_COUNT) && it.damage >= 0
    };
    is_credits(house.credits)
        && house
            .base
            .is_none_or(|base| is_distance(base.x) && is_distance(base.y))
        && house.queue.iter().all(build)
        && house.tallies.values().all(tally)
}

fn is_distance(leptons: i32) -> bool {
    (0..=ANYWHERE).contains(&leptons)
}

fn is_amount(amount: i64) -> bool {
    (0..=MAX_FIGURE).contains(&amount)
}

fn is_thousandths(thousandths: i64) -> bool {
    (0..=MAX_FIGURE * THOUSANDTHS).contains(&thousandths)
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
        let mut battle =
            Battle::start(rules, &Scenario::find(&packs, None).unwrap(), 1, false).unwrap();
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
                played += usize::from(battle.houses().len() == 2);
            }
        }
        assert!(
            refused > 50 && played > 50,
            "{refused} refused and {played} played"
        );
    }
}
