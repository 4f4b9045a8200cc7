//! Shots in flight, shown to the units that watch for them.

use brevet::Value;

use super::Battle;
use crate::arena::geometry::{cells, leptons};
use crate::arena::parts::Shot;
use crate::arena::words::words;
use crate::arena::work::{HIT, JUDGE};

impl Battle {
    pub(super) fn intercept_shots(&mut self) {
        let (mut lookouts, mut furthest) = (std::mem::take(&mut self.lookouts), 0);
        lookouts.retain(|id| {
            let sight = self.world.alive(*id).map_or(0, |it| self.shot_sight(it));
            furthest = furthest.max(sight);
            sight > 0
        });
        self.lookouts = lookouts;
        if furthest == 0 || !self.rt.is_heard(words().events.shot_approaching) {
            return;
        }
        // No script can reach them before the battle settles.
        let mut shots = std::mem::take(&mut self.world.state.shots);
        shots.retain(|shot| (self.search(|it| it.passes(shot, furthest))).is_none_or(|it| it.0));
        self.world.state.shots = shots;
        self.settle();
    }

    fn shot_sight(&self, slot: usize) -> i32 {
        leptons(self.get(slot).stat(words().stats.shot_sight, 0.0))
    }

    /// Shows a shot to each enemy that sees it, the oldest first. False once one destroys it.
    fn passes(&mut self, shot: &Shot, furthest: i32) -> bool {
        let (strike, event, mut seers) =
            (&shot.strike, words().events.shot_approaching, Vec::new());
        let Some(attacker) = &strike.attacker else {
            return true;
        };
        let enemies = !self.world[attacker.house].allies;
        self.world
            .search()
            .within(shot.at, furthest, enemies, |it| {
                self.world.work.add(1, JUDGE);
                let sight = self.world.slot(it.id).map_or(0, |it| self.shot_sight(it));
                seers.extend((sight > 0 && it.at.distance(shot.at) <= sight).then_some(it.id));
            });
        seers.sort_unstable();
        seers.into_iter().all(|seer| {
            self.world.work.add(1, HIT);
            let mut fields: [Value; 6] = [
                seer.into(),
                attacker.id.into(),
                strike.target.into(),
                strike.weapon.clone().into(),
                cells(shot.at.x).into(),
                cells(shot.at.y).into(),
            ];
            let cause = self.causes.weapon.clone();
            let goes_on = self.ask(event, &cause, &mut fields);
            if goes_on {
                self.tell(event, &cause, &fields);
            }
            goes_on
        })
    }
}
