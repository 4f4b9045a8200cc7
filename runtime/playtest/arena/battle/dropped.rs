//! Takes out of a battle whatever names data that is gone, and says so.

use std::collections::BTreeMap;

use brevet::{Diagnostic, Dropped};

use super::Battle;
use crate::arena::state::Deed;

impl Battle {
    /// Reports what it takes out, and gives it.
    pub(super) fn drop_what_is_gone(&mut self) -> Vec<Dropped> {
        let specs = self.world.specs.clone();
        let mut counts = BTreeMap::<_, usize>::new();
        let mut keeps = |kind: &'static str, table: &'static str, id: &str| {
            let id = id.to_lowercase();
            let is_there = match table {
                "unit type" => specs.type_number(&id).is_some(),
                "weapon" => specs.weapon(&id).is_some(),
                _ => specs.data.warheads.contains_key(&id),
            };
            if !is_there {
                *counts.entry((kind, table, id)).or_default() += 1;
            }
            is_there
        };
        let state = &mut self.world.state;
        for house in &mut state.houses {
            house.wishes.retain(|id| keeps("build", "unit type", id));
            house.queue.retain(|build| {
                let is_kept = keeps("build", "unit type", &build.type_id);
                house.credits += if is_kept { 0 } else { build.paid };
                is_kept
            });
        }
        for deeds in state.agenda.values_mut() {
            deeds.retain(|deed| match deed {
                Deed::Order(order) => {
                    (order.build.iter()).all(|id| keeps("order", "unit type", id))
                }
                Deed::Arrival(group) if !keeps("arrival", "unit type", &group.type_id) => {
                    let (mut houses, name) = (state.houses.iter_mut(), group.house.to_lowercase());
                    if let Some(house) = houses.find(|it| it.name.to_lowercase() == name) {
                        house.awaited = house.awaited.saturating_sub(1);
                    }
                    false
                }
                _ => true,
            });
        }
        state
            .mines
            .retain(|_, mine| keeps("mine", "weapon", &mine.weapon));
        (state.shots).retain(|shot| {
            shot.strike
                .warhead
                .iter()
                .all(|id| keeps("shot", "warhead", id))
        });

        let describe = |((kind, table, id), count): ((&str, &str, String), usize)| {
            let refund = if kind == "build" {
                "; what was paid is paid back"
            } else {
                ""
            };
            let what = format!("every {kind} of the {table} `{id}`, which is gone{refund}");
            let help = format!("keep the {table} in the data until the battle has no use for it");
            Dropped::new(kind, &id, count, Diagnostic::warning(what).help(help))
        };
        let dropped: Vec<_> = counts.into_iter().map(describe).collect();
        dropped
            .iter()
            .for_each(|it| self.rt.report_dropped(it.clone()));
        dropped
    }

    /// Adds something of the caller's own to what the battle has [dropped](brevet::Runtime::dropped).
    pub fn report_dropped(&mut self, dropped: Dropped) {
        self.rt.report_dropped(dropped);
        self.keep_notices();
    }
}
