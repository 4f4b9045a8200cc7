//! Takes out of a battle whatever names data, or a unit, that is gone.

use std::collections::{BTreeMap, BTreeSet};

use brevet::{Diagnostic, Dropped};

use super::Arena;
use crate::arena::parts::Task;

/// What can name data, in the order of reporting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Arrival,
    Build,
    Mine,
    Order,
    Shot,
}

impl Holder {
    fn report(self, id: &str, count: usize) -> Dropped {
        let (kind, table, refund) = match self {
            Self::Arrival => ("arrival", "unit type", ""),
            Self::Build => ("build", "unit type", "; what was paid is paid back"),
            Self::Mine => ("mine", "weapon", ""),
            Self::Order => ("order", "unit type", ""),
            Self::Shot => ("shot", "warhead", ""),
        };
        let what = format!("every {kind} of the {table} `{id}`, which is gone{refund}");
        let help = format!("keep the {table} in the data until the battle has no use for it");
        Dropped::new(kind, id, count, Diagnostic::warning(what).help(help))
    }
}

impl Arena {
    /// Once they pile up, drops the tasks that will do nothing: those for the dead, and returns that
    /// a later shift has put off. That leaves at most three for each unit.
    pub fn drop_idle_tasks(&mut self) {
        if self.state.agenda.count() <= 1_000 + 6 * self.living() {
            return;
        }
        let (mut agenda, mut returning) = (std::mem::take(&mut self.state.agenda), BTreeSet::new());
        agenda.retain(|due, task| match *task {
            Task::Arrival(_) | Task::Order(_) => true,
            Task::Detonation { target: unit, .. } | Task::Sale { unit, .. } => {
                self.alive(unit).is_some()
            }
            Task::Return(unit) => {
                let shift = self.alive(unit).and_then(|slot| self[slot].shifted);
                shift.is_some_and(|(_, latest)| latest == due) && returning.insert(unit)
            }
        });
        self.state.agenda = agenda;
    }

    /// Gives what it took out.
    pub fn drop_what_is_gone(&mut self) -> Vec<Dropped> {
        let (specs, state) = (&self.specs, &mut self.state);
        let mut counts = BTreeMap::<_, usize>::new();
        let mut keeps = |holder: Holder, id: &str| {
            let id = id.to_lowercase();
            let is_there = match holder {
                Holder::Mine => specs.weapon(&id).is_some(),
                Holder::Shot => specs.warhead(&id).is_some(),
                _ => specs.type_number(&id).is_some(),
            };
            if !is_there {
                *counts.entry((holder, id)).or_default() += 1;
            }
            is_there
        };
        for house in &mut state.houses {
            house.retain_builds(|id| keeps(Holder::Build, id));
        }
        state.mines.retain_weapons(|id| keeps(Holder::Mine, id));
        state.shots.retain_warheads(|id| keeps(Holder::Shot, id));
        state.agenda.retain(|_, task| match task {
            Task::Order(order) => order.build.iter().all(|id| keeps(Holder::Order, id)),
            Task::Arrival(group) if !keeps(Holder::Arrival, &group.type_id) => {
                let (mut houses, name) = (state.houses.iter_mut(), group.house.to_lowercase());
                if let Some(house) = houses.find(|it| it.name.to_lowercase() == name) {
                    house.awaited = house.awaited.saturating_sub(1);
                }
                false
            }
            _ => true,
        });
        let report = |((holder, id), count): ((Holder, String), _)| holder.report(&id, count);
        counts.into_iter().map(report).collect()
    }
}
