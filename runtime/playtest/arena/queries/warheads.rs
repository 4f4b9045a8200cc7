//! What a hit comes to: the victim's vulnerability, its armour, falloff, and the most that one hit does.

use super::UnitRef;
use crate::arena::account::{Account, Operation};
use crate::arena::data::{Falloff, Rounding, WarheadData};
use crate::arena::figures::MAX_FIGURE;
use crate::arena::geometry::{cells, leptons};
use crate::arena::words::words;

/// Falloff goes no further than this many steps.
const MOST_STEPS: i32 = 16;
/// Within this many steps, dividing leaves at least 1.
const SURE_STEPS: i32 = 4;

/// Where in a blast a victim stands.
#[derive(Clone, Copy)]
pub struct Distance {
    pub from_centre: i32,
    pub reach: i32,
}

/// What is left of a blast at some distance.
#[derive(Clone, Copy)]
enum Share {
    Part { divisor: i64, least: i64 },
    Percent(f64),
}

impl UnitRef<'_> {
    /// The part of an amount that gets through to it. Below 0 it heals.
    pub fn damage_from(
        &self,
        amount: i64,
        warhead: Option<&str>,
        distance: Option<Distance>,
        account: &mut Account,
    ) -> i64 {
        let (specs, spec, stat) = (&self.world.specs, self.spec(), words().stats.vulnerability);
        let rounding = specs.rounding();
        account.make_whole(amount, Rounding::Down);
        let mut damage = rounding.percent(amount, self.stat(stat, 100.0));
        let modifiers = || self.view.modifiers(self.id, stat);
        account.modifiers("vulnerability", modifiers, damage, rounding);
        let Some((id, warhead)) = warhead.and_then(|id| Some((id, specs.warhead(id)?))) else {
            return damage;
        };
        let versus = warhead.versus.against(spec);
        let sign = if versus < 0.0 { -1 } else { 1 };
        damage = rounding.percent(damage, versus.abs());
        account.step("armor", (sign * damage) as f64, || {
            let detail = format!("{id} does {versus}% to {}", spec.data.armor);
            (detail, percent_of(versus, sign, rounding))
        });
        if let Some(distance) = distance.filter(|it| it.from_centre > 0 && damage > 0)
            && let Some(share) = Share::at(distance, &warhead.data)
        {
            let before = damage;
            damage = share.of(before, rounding);
            account.step("falloff", (sign * damage) as f64, || {
                let detail = format!("{:.2} cells from the centre", cells(distance.from_centre));
                (detail, share.operations(before, sign, rounding))
            });
        }
        if let Some(most) = specs.data.combat.max_damage.filter(|most| damage > *most) {
            damage = most;
            account.step("max_damage", (sign * damage) as f64, || {
                ("the most that one hit does".into(), vec![cap(sign * most)])
            });
        }
        sign * damage
    }
}

/// Keeps a figure from going further from zero than `bound`.
fn cap(bound: i64) -> Operation {
    match bound {
        ..0 => Operation::AtLeast(bound as f64),
        _ => Operation::AtMost(bound as f64),
    }
}

fn percent_of(percent: f64, sign: i64, rounding: Rounding) -> Vec<Operation> {
    let bound = cap(sign * MAX_FIGURE);
    vec![Operation::Percent(percent), rounding.into(), bound]
}

impl Share {
    fn at(at: Distance, warhead: &WarheadData) -> Option<Self> {
        let steps = (at.from_centre / leptons(warhead.falloff_step).max(1)).min(MOST_STEPS);
        Some(match warhead.falloff {
            Falloff::None => return None,
            Falloff::Halve => Self::Part {
                divisor: 1 << steps,
                least: 0,
            },
            Falloff::Divide => Self::Part {
                divisor: steps.max(1).into(),
                least: (steps < SURE_STEPS).into(),
            },
            Falloff::Linear => {
                let outward = f64::from(at.from_centre) / f64::from(at.reach);
                Self::Percent(100.0 - (100.0 - warhead.edge_percent) * outward)
            }
        })
    }

    fn of(self, damage: i64, rounding: Rounding) -> i64 {
        match self {
            Self::Part { divisor, least } => (damage / divisor).max(least),
            Self::Percent(percent) => rounding.percent(damage, percent),
        }
    }

    fn operations(self, damage: i64, sign: i64, rounding: Rounding) -> Vec<Operation> {
        match self {
            Self::Part { divisor, least } => vec![
                Operation::Divide(divisor as f64),
                Operation::RoundDown,
                match sign {
                    ..0 => Operation::AtMost(-least as f64),
                    _ => Operation::AtLeast(least as f64),
                },
            ],
            Self::Percent(exact) => {
                // A percentage like 33.33… is given to as few decimals as reach the same result.
                let near = |unit: f64| [libm::round, libm::ceil].map(|to| to(exact * unit) / unit);
                let mut short = [1e2, 1e4, 1e6, 1e8].into_iter().flat_map(near);
                let agrees = |it: &f64| rounding.percent(damage, *it) == self.of(damage, rounding);
                percent_of(short.find(agrees).unwrap_or(exact), sign, rounding)
            }
        }
    }
}
