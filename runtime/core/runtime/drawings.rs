//! What scripts draw for people. It is no part of the match: nothing reads it, and no save holds it.

use std::collections::VecDeque;

use serde::Serialize;

use super::Runtime;
use crate::core::program::Builtin;
use crate::core::state::World;
use crate::packs::value::{UnitId, Value};

/// Beyond this many, the oldest goes.
const MOST: usize = 2_000;
/// Of a label or a colour.
const LETTERS: usize = 60;

/// A ring, a beam or a label that a script is showing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Drawing {
    /// Where it is, in cells.
    pub at: [f64; 2],
    /// The unit that it follows.
    pub unit: Option<UnitId>,
    /// A beam's other end.
    pub to: Option<[f64; 2]>,
    /// The unit that that follows.
    pub to_unit: Option<UnitId>,
    /// A ring's radius, in cells.
    pub radius: Option<f64>,
    /// A label's words.
    pub text: Option<String>,
    /// As the script wrote it.
    pub color: Option<String>,
    /// Its first tick.
    pub from: u64,
    /// The tick at which it is gone.
    pub until: u64,
}

#[derive(Default)]
pub(super) struct Drawings(VecDeque<Drawing>);

impl Drawings {
    /// Keeps those that show at a tick, which may be an earlier one.
    #[inline]
    pub fn keep_to(&mut self, tick: u64) {
        self.0.retain(|it| (it.from..it.until).contains(&tick));
    }
}

impl Runtime {
    /// What scripts are showing now, oldest first. One that follows a unit is where that unit is,
    /// or once it is gone, where it was drawn.
    pub fn drawings(&self, world: &dyn World) -> Vec<Drawing> {
        let follow = |unit: Option<UnitId>| self.view.point_of(world, &unit?.into());
        let moved = |it: &Drawing| Drawing {
            at: follow(it.unit).unwrap_or(it.at),
            to: follow(it.to_unit).or(it.to),
            ..it.clone()
        };
        self.reports.drawings.0.iter().map(moved).collect()
    }

    /// Obeys a `show_` command. In a game with no places, nothing comes of it.
    pub(super) fn draw(&mut self, world: &dyn World, shape: Builtin, args: &[Value]) -> Option<()> {
        let ([at, second, ticks, color], view) = (args.first_chunk()?, &self.view);
        let short = |text: &Value| Some(text.as_text()?.chars().take(LETTERS).collect());
        let ticks = ticks.as_whole().map_or(
            view.program.words.vocabulary.ticks_per_second.into(),
            |it| it as u64,
        );
        let drawing = Drawing {
            at: view.point_of(world, at)?,
            unit: at.as_unit(),
            to: match shape {
                Builtin::ShowBeam => Some(view.point_of(world, second)?),
                _ => None,
            },
            to_unit: second.as_unit(),
            radius: second.as_number().map(|it| it.max(0.0)),
            text: short(second),
            color: short(color),
            from: view.tick,
            until: view.tick + ticks,
        };
        let all = &mut self.reports.drawings.0;
        all.drain(..all.len().saturating_sub(MOST - 1));
        all.push_back(drawing);
        Some(())
    }
}
