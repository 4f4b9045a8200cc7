//! What a warhead makes of some damage: armour, falloff, and the most that one hit does.

use super::Battle;
use crate::arena::account::{Account, Operation};
use crate::arena::data::{Falloff, Rounding, WarheadData};
use crate::arena::figures::MAX_FIGURE;
use crate::arena::geometry::{cells, leptons};
use crate::arena::specs::WarheadSpec;

/// Falloff goes no further than this many steps.
const MOST_STEPS: i32 = 16;
/// Within this many steps, dividing leaves at least 1.
const SURE_STEPS: i32 = 4;

/// Where in a blast a victim stands.
#[derive(Clone, Copy)]
pub struct Fringe {
    pub distance: i32,
    pub reach: i32,
}

/// What is left of a blast at some distance.
#[derive(Clone, Copy)]
enum Share {
    Part { divisor: i64, least: i64 },
    Percent(f64),
}

impl Battle {
    /// The damage that gets through. Below 0 it heals.
    pub(super) fn penetrate(
        &self,
        damage: i64,
        (id, warhead): (&str, &WarheadSpec),
        victim: usize,
        fringe: Option<Fringe>,
        account: &mut Account,
    ) -> i64 {
        let (combat, spec) = (&self.world.specs.data.combat, self.world.spec(victim));
        let (versus, rounding) = (warhead.versus.against(spec), combat.rounding);
        let sign = if versus < 0.0 { -1 } else { 1 };
        let mut damage = rounding.percent(damage, versus.abs());
        account.step("armor", (sign * damage) as f64, || {
            let operations = [Operation::Percent(versus), rounding.into()];
            (
                format!("{id} does {versus}% to {}", spec.data.armor),
                [&operations[..], &[cap(sign * MAX_FIGURE)]].concat(),
            )
        });
        if let Some(fringe) = fringe.filter(|fringe| fringe.distance > 0 && damage > 0)
            && let Some(share) = Share::at(fringe, &warhead.data)
        {
            let before = damage;
            damage = share.of(before, rounding);
            account.step("falloff", (sign * damage) as f64, || {
                let distance = cells(fringe.distance);
                (
                    format!("{distance:.2} cells from the centre"),
                    share.operations(before, sign, rounding),
                )
            });
        }
        if let Some(most) = combat.max_damage.filter(|most| damage > *most) {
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

impl Share {
    fn at(fringe: Fringe, warhead: &WarheadData) -> Option<Self> {
        let steps = (fringe.distance / leptons(warhead.falloff_step).max(1)).min(MOST_STEPS);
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
                let outward = f64::from(fringe.distance) / f64::from(fringe.reach);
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
                let near = |unit: f64| [f64::round, f64::ceil].map(|to| to(exact * unit) / unit);
                let mut short = [1e2, 1e4, 1e6, 1e8].into_iter().flat_map(near);
                let agrees = |it: &f64| rounding.percent(damage, *it) == self.of(damage, rounding);
                let percent = short.find(agrees).unwrap_or(exact);
                vec![
                    Operation::Percent(percent),
                    rounding.into(),
                    cap(sign * MAX_FIGURE),
                ]
            }
        }
    }
}
