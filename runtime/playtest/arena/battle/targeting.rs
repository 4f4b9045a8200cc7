//! A unit's choice of a target, in which scripts may have a say.

use brevet::{UnitId, Value};

use super::Battle;
use crate::arena::geometry::Point;
use crate::arena::words::words;
use crate::arena::work::HIT;

/// A unit asks about at most so many, and chooses among the first so many that are not ruled out.
const ASKED: usize = 64;
const WEIGHED: usize = 16;
/// A hunter passes over so many that are ruled out.
const PASSED_OVER: usize = 8;

impl Battle {
    /// Keeps a target that is in range, and otherwise chooses afresh.
    pub(super) fn pick_target(&mut self, slot: usize, roams: bool) {
        let unit = self.get(slot);
        if !unit.intent.in_range && (roams || unit.dock.is_none()) {
            let target = match self.rt.is_heard(words().events.target_considered) {
                true => self.weigh_targets(slot, roams),
                false => unit.choose_target(roams),
            };
            self.set_target(slot, target, &self.causes.behaviour.clone());
        }
    }

    fn weigh_targets(&mut self, slot: usize, roams: bool) -> Option<UnitId> {
        let sides = self.get(slot).possible_targets(roams);
        let (priority, target) = sides.into_iter().find_map(|side| {
            let weighed = side.into_iter().take(ASKED).filter_map(|other| {
                let target = self.world[other].id;
                Some((self.priority_of(slot, target)?, target))
            });
            weighed
                .take(WEIGHED)
                .reduce(|best, it| if it.0 > best.0 { it } else { best })
        })?;
        let fields = [self.world[slot].id.into(), target.into(), priority.into()];
        self.tell_behaviour(words().events.target_considered, &fields);
        Some(target)
    }

    /// `None` if a script rules it out.
    fn priority_of(&mut self, slot: usize, target: UnitId) -> Option<f64> {
        let mut fields: [Value; 3] = [self.world[slot].id.into(), target.into(), 0.into()];
        self.world.work.add(1, HIT);
        let cause = self.causes.behaviour.clone();
        let is_allowed = self.ask(words().events.target_considered, &cause, &mut fields);
        fields[2].as_number().filter(|_| is_allowed)
    }

    /// Where a hunter with no target in reach goes, and how many enemies it had to look at.
    pub(super) fn hunting_goal(&mut self, slot: usize) -> (Option<Point>, u64) {
        let (mut ruled_out, mut all_looks) = (Vec::new(), 0);
        while ruled_out.len() < PASSED_OVER {
            let (quarry, looks) = self.get(slot).quarry(&ruled_out);
            all_looks += looks;
            let is_asked = self.rt.is_heard(words().events.target_considered);
            match quarry {
                Some(it) if is_asked && self.priority_of(slot, it.id).is_none() => {
                    ruled_out.push(it.id)
                }
                quarry => return (quarry.map(|it| it.at), all_looks),
            }
        }
        (None, all_looks)
    }
}
