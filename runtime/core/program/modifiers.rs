//! Reads a table of `stats` into numbers.

use super::arguments::LARGEST;
use super::{Compiled, Home};
use crate::core::vocabulary::StatId;
use crate::packs::error::Diagnostic;
use crate::packs::value::{Table, Value};

pub(super) const KEYS: [&str; 4] = ["base", "add", "percent", "scale"];

pub(super) const FOR_ITS_UNITS: &str =
    "put that in a bonus of its units, and `grant` it with `needs` naming the house's bonus";

/// What one bonus does to one stat, or all of them together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub stat: StatId,
    pub base: Option<f64>,
    pub add: f64,
    pub percent: f64,
    pub scale: f64,
}

impl Step {
    fn read(
        stat: StatId,
        name: &str,
        modifier: &Value,
        params: &Table,
    ) -> Result<Self, Diagnostic> {
        let help = || format!("say how it changes, as in `{name} = {{ percent = 10 }}`");
        (modifier.check_keys(&format!("`{name}`"), &KEYS)).map_err(|it| it.or_help(help))?;
        let term = |key: &str| {
            let value = match modifier.get(key) {
                Value::Text(param) if params.get(param).is_nil() => {
                    let known = params.iter().map(|(known, _)| known.to_string());
                    return Err(Diagnostic::unknown("param", param, known).under(key));
                }
                Value::Text(param) => params.get(param),
                value => value,
            };
            match value {
                Value::Nil | Value::Bool(false) => Ok(None),
                Value::Number(number) => Ok(Some(number.clamp(-LARGEST, LARGEST))),
                other => {
                    let expected = "a number, or the name of a param that is one";
                    Err(other
                        .mismatch(&format!("`{key}` of `{name}`"), expected)
                        .under(key))
                }
            }
        };
        Ok(Self {
            stat,
            base: term("base")?,
            add: term("add")?.unwrap_or(0.0),
            percent: term("percent")?.unwrap_or(0.0),
            scale: term("scale")?.unwrap_or(1.0),
        })
    }

    /// Takes in another modifier of the same stat. Of two bases the higher stays.
    pub fn absorb(&mut self, other: &Self) {
        self.base = self.base.into_iter().chain(other.base).reduce(f64::max);
        self.add += other.add;
        self.percent += other.percent;
        self.scale = (self.scale * other.scale).clamp(-LARGEST, LARGEST);
    }

    /// The same, so many times over.
    pub fn stacked(self, stacks: u32) -> Self {
        let mut all = self;
        (1..stacks).for_each(|_| all.absorb(&self));
        all
    }

    #[inline]
    pub fn apply(&self, base: f64) -> f64 {
        ((self.base.unwrap_or(base) + self.add) * (100.0 + self.percent) / 100.0 * self.scale)
            .clamp(-LARGEST, LARGEST)
    }
}

impl Compiled {
    /// The modifiers in a table, in which a string names a param, and what is wrong with the rest.
    pub fn modifiers(
        &self,
        stats: &Value,
        params: &Table,
        home: Home,
    ) -> (Vec<Step>, Vec<Diagnostic>) {
        let (mut steps, mut problems) = (Vec::new(), Vec::new());
        match stats.named("`stats`") {
            Err(problem) => problems.push(problem),
            Ok(entries) => {
                for (name, modifier) in entries {
                    let step = self.words.stat(name).and_then(|stat| {
                        if home == Home::House && self.words.stats[stat.0].id.is_some() {
                            let problem = format!("`{name}` is a stat of units, and a house has only those that packs declare");
                            return Err(Diagnostic::error(problem).help(FOR_ITS_UNITS).under(name));
                        }
                        Step::read(stat, name, modifier, params).map_err(|it| it.under(name))
                    });
                    match step {
                        Ok(step) => steps.push(step),
                        Err(problem) => problems.push(problem),
                    }
                }
            }
        }
        (steps, problems)
    }
}
