//! A bonus's `cast`: what it is aimed at, its figures, and its functions.

use super::words::not_offered;
use super::{Compiled, Definition, Handler, Home, LARGEST};
use crate::core::catalogue::Selector;
use crate::core::stored::Size;
use crate::packs::error::Diagnostic;
use crate::packs::value::{Table, Value};

/// In a `cost`, what is paid by the house and not from a meter.
pub(crate) const CREDITS: &str = "credits";
pub(super) const KEYS: [&str; 11] = [
    "target", "filter", "range", "cooldown", "time", "every", "cost", "run", "tick", "auto",
    "autocast",
];
/// A host may check a cast in every tick.
const MOST_VALUES: usize = 200;
const FIGURES: [&str; 4] = ["range", "cooldown", "time", "every"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TargetKind {
    None,
    Unit,
    Ally,
    Enemy,
    Point,
}

impl TargetKind {
    const ALL: [Self; 5] = [Self::None, Self::Unit, Self::Ally, Self::Enemy, Self::Point];

    pub fn name(self) -> &'static str {
        ["none", "unit", "ally", "enemy", "point"][self as usize]
    }

    fn wording(self) -> &'static str {
        let all = [
            "no target",
            "a unit",
            "an allied unit",
            "an enemy unit",
            "a point `{ x, y }`",
        ];
        all[self as usize]
    }
}

pub(crate) struct Cast {
    pub target: TargetKind,
    /// All its keys but the functions, as written.
    pub keys: Value,
    pub run: Option<Handler>,
    pub tick: Option<Handler>,
    pub auto: Option<Handler>,
}

/// A number as it is, or the param that a string names. `false` is no figure.
fn figure(written: &Value, params: &Table) -> Option<f64> {
    let value = written.as_text().map_or(written, |name| params.get(name));
    Some(value.as_number()?.clamp(0.0, LARGEST))
}

impl Cast {
    pub(super) fn new(
        keys: Value,
        [run, tick, auto]: [Option<Handler>; 3],
    ) -> Result<Self, Diagnostic> {
        if Size::of_value(&keys).values as usize > MOST_VALUES {
            let problem = format!("a cast's keys hold more than {MOST_VALUES} values");
            return Err(
                Diagnostic::error(problem).help("give its targets a tag, and filter by that")
            );
        }
        let (all, given) = (TargetKind::ALL, keys.get("target"));
        let target = match given {
            Value::Nil => Ok(TargetKind::None),
            Value::Text(name) => (all.into_iter().find(|it| it.name() == &**name))
                .ok_or_else(|| Diagnostic::unknown("target", name, all.map(TargetKind::name))),
            other => Err(other.mismatch("`target`", "a string")),
        };
        Ok(Self {
            target: target.map_err(|it| it.under("target"))?,
            keys,
            run,
            tick,
            auto,
        })
    }

    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        [&self.run, &self.tick, &self.auto].into_iter().flatten()
    }

    pub fn range(&self, params: &Table) -> Option<f64> {
        figure(self.keys.get("range"), params)
    }

    /// Its `cooldown`, `time` or `every`.
    pub fn ticks(&self, key: &str, params: &Table) -> u64 {
        let ticks = Value::from(figure(self.keys.get(key), params)).as_whole();
        ticks.unwrap_or(0).min(u32::MAX.into()) as u64
    }

    /// Each meter's name, or [`CREDITS`], with its amount.
    pub fn cost<'a>(&'a self, params: &'a Table) -> impl Iterator<Item = (&'a str, f64)> {
        let all = self.keys.get("cost").named("").unwrap_or_default();
        all.into_iter().filter_map(|(name, written)| {
            let amount = figure(written, params)?;
            let amount = if name == CREDITS {
                crate::packs::value::cut(amount)
            } else {
                amount
            };
            (amount > 0.0).then_some((name, amount))
        })
    }

    pub fn is_autocast(&self) -> bool {
        *self.keys.get("autocast") == Value::Bool(true)
    }

    /// What can be judged once the definition's other keys are in.
    pub(super) fn check(
        &self,
        program: &Compiled,
        definition: &Definition,
    ) -> Result<(), Diagnostic> {
        let keys = &self.keys;
        for key in FIGURES {
            check_figure(definition, key, keys.get(key))?;
        }
        let words = &program.words.vocabulary;
        let offers = |word: &str| words.entries().any(|it| it.name == word);
        let cost = keys.get("cost").named("`cost`");
        for (name, amount) in cost.map_err(|it| it.under("cost"))? {
            let lacking = ["house.credits", "house.add_credits"]
                .into_iter()
                .find(|it| !offers(it));
            let known = match name {
                CREDITS => lacking.map_or(Ok(()), |it| Err(not_offered("word", it))),
                "hp" => (program.meter(name).map(drop)).map_err(|it| {
                    it.help("take hit points in `run`, with `self.unit:lose_hp(10)`")
                }),
                _ => program.meter(name).map(drop),
            };
            (known.and(check_figure(definition, name, amount))).map_err(|it| it.under("cost"))?;
        }
        let is_at_unit = !matches!(self.target, TargetKind::None | TargetKind::Point);
        let given = |key| !keys.get(key).is_nil();
        let (key, fault) = if given("range") && self.target == TargetKind::None {
            (
                "range",
                "a `range` needs a `target`: `unit`, `ally`, `enemy` or `point`",
            )
        } else if given("range") && definition.home == Home::House {
            ("range", "a house has no place, so its cast has no `range`")
        } else if given("range") && !(offers("unit.x") || is_at_unit && offers("unit.distance_to"))
        {
            return Err(not_offered("field", "unit.x").under("range"));
        } else if self.tick.is_some() && !(given("every") && given("time")) {
            ("tick", "a cast's `tick` needs `every` and `time`")
        } else if given("every") && self.tick.is_none() {
            ("every", "`every` needs a `tick` function to call")
        } else if given("filter") && !is_at_unit {
            ("filter", "a `filter` needs a `target` that is a unit")
        } else if given("autocast") && keys.get("autocast").as_bool().is_none() {
            ("autocast", "`autocast` must be true or false")
        } else if self.is_autocast() && self.auto.is_none() {
            (
                "autocast",
                "`autocast` needs an `auto` function to choose the target",
            )
        } else {
            let filter = keys.get("filter");
            let checked = filter.check_keys("`filter`", &["type", "kind", "tag"]);
            let selector = checked.and_then(|()| Selector::new(filter, "type", &program.types));
            // `std` is written for any game, and a kind that this one lacks only matches nothing.
            let problem = selector.err().filter(|_| definition.location.pack != "std");
            return problem.map_or(Ok(()), |it| Err(it.under("filter")));
        };
        Err(Diagnostic::error(fault).under(key))
    }
}

fn check_figure(definition: &Definition, key: &str, written: &Value) -> Result<(), Diagnostic> {
    let value = match written {
        Value::Text(name) if definition.params.get(name).is_nil() => {
            return Err(definition.unknown_param(name).under(key));
        }
        Value::Text(name) => definition.params.get(name),
        value => value,
    };
    let problem = match value {
        Value::Number(..0.0) => Diagnostic::error(format!("`{key}` must not be negative")),
        Value::Nil | Value::Bool(false) | Value::Number(_) => return Ok(()),
        other => other.mismatch(
            &format!("`{key}`"),
            "a number, or the name of a param that is one",
        ),
    };
    Err(problem.under(key))
}

impl Definition {
    pub fn must_cast(&self) -> Result<&Cast, Diagnostic> {
        let lacking = || {
            let help = "give it `cast = { run = function(self, cast) ... end }`";
            let error = Diagnostic::error(format!("`{}` has no cast", self.name)).help(help);
            self.problems.first().cloned().unwrap_or(error)
        };
        self.cast.as_ref().ok_or_else(lacking)
    }

    /// Checks that a unit, a point or nil is the kind of thing that its cast is aimed at.
    pub fn check_target(&self, target: &Value) -> Result<(), Diagnostic> {
        let wanted = self.must_cast()?.target;
        let given = match target {
            Value::Nil => TargetKind::None,
            Value::Unit(_) if !matches!(wanted, TargetKind::None | TargetKind::Point) => wanted,
            Value::Unit(_) => TargetKind::Unit,
            _ => TargetKind::Point,
        };
        if given == wanted {
            return Ok(());
        }
        let (name, wanted, given) = (&self.name, wanted.wording(), given.wording());
        Err(Diagnostic::error(format!(
            "the cast `{name}` takes {wanted}, and was given {given}"
        )))
    }
}
