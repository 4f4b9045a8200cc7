//! A house, with its credits and the build queue that pays as it goes.

use std::collections::VecDeque;
use std::sync::Arc;

use brevet::HouseId;
use serde::{Deserialize, Serialize};

use super::tallies::Tallies;
use crate::arena::data::Props;
use crate::arena::figures::{MAX_CREDITS, MAX_TICKS};
use crate::arena::geometry::{Point, is_distance};
use crate::arena::grid::{Houses, only};
use crate::arena::scenario::HouseSpec;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct House {
    pub name: String,
    pub faction: Option<String>,
    pub props: Props,
    credits: i64,
    /// Itself included.
    pub allies: Houses,
    pub base: Option<Point>,
    pub computer: bool,
    /// It and its units use their casts as a computer's would.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub autocast: bool,
    pub neutral: bool,
    /// What a computer house is yet to build before it chooses for itself.
    #[serde(rename = "wishes")]
    pub build_first: VecDeque<String>,
    queue: VecDeque<Build>,
    /// Groups of the scenario that are yet to arrive.
    pub awaited: u32,
    pub has_fielded: bool,
    pub has_had_keeper: bool,
    pub selling_up: bool,
    /// A script has said so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_lost: bool,
    pub defeated: bool,
    pub tallies: Tallies,
}

/// One entry of a build queue. Its figures are 0 until it starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    pub price: i64,
    pub paid: i64,
    pub ticks: u64,
    pub progress: u64,
    pub held: bool,
    pub stalled: bool,
    /// A player asked for it, so neither the scenario's orders nor the computer may touch it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_player: bool,
}

/// The build that an order is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Which {
    First,
    FirstNotByPlayer,
}

impl House {
    pub fn casts_by_itself(&self) -> bool {
        self.computer || self.autocast
    }

    pub fn new(id: HouseId, name: &str) -> Self {
        Self {
            name: name.to_owned(),
            allies: only(id),
            ..Self::default()
        }
    }

    /// Takes the keys that are given, other than `at` and `allies`.
    pub fn configure(&mut self, spec: &HouseSpec) {
        let faction = spec.faction.as_deref().map(str::to_lowercase);
        self.faction = faction.or(self.faction.take());
        let credits = spec.credits.unwrap_or(self.credits);
        self.credits = credits.clamp(-MAX_CREDITS, MAX_CREDITS);
        self.computer = spec.computer.unwrap_or(self.computer);
        self.autocast = spec.autocast.unwrap_or(self.autocast);
        self.neutral = spec.neutral.unwrap_or(self.neutral);
        let types = spec.build.iter().map(|id| id.to_lowercase());
        self.build_first.extend(types);
        if let Some(props) = &spec.props {
            self.props.clone_from(props);
        }
    }

    pub fn credits(&self) -> i64 {
        self.credits
    }

    pub fn add_credits(&mut self, credits: i64) {
        self.credits = (self.credits + credits).clamp(-MAX_CREDITS, MAX_CREDITS);
    }

    pub fn queue(&self) -> &VecDeque<Build> {
        &self.queue
    }

    pub fn enqueue(&mut self, type_id: Arc<str>) {
        self.queue.push_back(Build {
            type_id,
            ..Build::default()
        });
    }

    /// Marks the build at a place in the queue as a player's. False if there is none.
    pub fn mark_by_player(&mut self, place: usize) -> bool {
        let build = self.queue.get_mut(place);
        build.map(|it| it.by_player = true).is_some()
    }

    /// The type of the first build, until that has a price and a time.
    pub fn unstarted_build(&self) -> Option<&str> {
        let first = self.queue.front()?;
        (first.ticks == 0).then_some(&first.type_id)
    }

    /// Fixes the price and time of the first build, or drops it if it has none.
    pub fn start_build(&mut self, quote: Option<(i64, u64)>) {
        match quote {
            Some(quote) => (self.queue[0].price, self.queue[0].ticks) = quote,
            None => drop(self.queue.pop_front()),
        }
    }

    fn place_of(&self, which: Which) -> Option<usize> {
        let mut builds = self.queue.iter();
        builds.position(|it| which == Which::First || !it.by_player)
    }

    pub fn hold_build(&mut self, which: Which, held: bool) {
        if let Some(place) = self.place_of(which) {
            self.queue[place].held = held;
        }
    }

    /// Pays back what was paid for it.
    pub fn cancel_build(&mut self, which: Which) {
        if let Some(build) = self.place_of(which).and_then(|it| self.queue.remove(it)) {
            self.add_credits(build.paid);
        }
    }

    /// Cancels the builds of every type that is not kept.
    pub fn retain_builds(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.build_first.retain(|id| keep(id));
        for build in std::mem::take(&mut self.queue) {
            match keep(&build.type_id) {
                true => self.queue.push_back(build),
                false => self.add_credits(build.paid),
            }
        }
    }

    /// Pays for one tick of the first build, which has started. Takes it out once it is paid in full.
    pub fn pay_instalment(&mut self) -> Option<Build> {
        let build = self.queue.front_mut().filter(|it| !it.held)?;
        let progress = (build.progress + 1).min(build.ticks);
        let total = i128::from(build.price) * i128::from(progress) / i128::from(build.ticks);
        let due = total as i64 - build.paid;
        build.stalled = due > self.credits.max(0);
        if build.stalled {
            return None;
        }
        (build.paid, build.progress) = (total as i64, progress);
        self.add_credits(-due);
        self.queue.pop_front_if(|it| it.progress == it.ticks)
    }

    pub fn is_sound(&self) -> bool {
        let is_credits = |credits: i64| (-MAX_CREDITS..=MAX_CREDITS).contains(&credits);
        let is_paid = |it: &Build| is_credits(it.price) && is_credits(it.paid);
        let is_timed = |it: &Build| it.progress <= it.ticks && it.ticks <= MAX_TICKS;
        let is_place = |it: Point| is_distance(it.x) && is_distance(it.y);
        is_credits(self.credits)
            && self.base.is_none_or(is_place)
            && self.queue.iter().all(|it| is_paid(it) && is_timed(it))
            && self.tallies.is_sound()
    }
}
