//! Accounts: how a figure came about, in steps that can each be worked out from the one before.
//!
//! A step's operations describe what the battle did. Its value is the battle's own figure wherever
//! the battle has one, so an account that does not add up shows as one.

use std::fmt::{self, Display};

use brevet::{Amendment, Location, Modifier, Value};
use serde::Serialize;

use super::data::Rounding;
use super::figures::{MAX_FIGURE, cut};

/// One step in working out a figure.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// Which sort of step, such as `firepower` or `handler`.
    pub step: String,
    /// Why, for people.
    pub detail: String,
    /// What it does to the figure before it, in order.
    pub operations: Vec<Operation>,
    /// The same for people, as in `× 50%, rounded down`.
    pub working: String,
    /// The figure after it.
    pub value: f64,
    /// The bonus or rule behind it.
    pub bonus: Option<String>,
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "op", content = "by", rename_all = "snake_case")]
pub enum Operation {
    /// Starts from this figure.
    Start(f64),
    Add(f64),
    /// Adds the first, as a percentage of the second.
    AddPercentOf(f64, f64),
    Times(f64),
    Percent(f64),
    Divide(f64),
    /// Toward zero.
    RoundDown,
    /// Halves go away from zero.
    RoundNearest,
    AtLeast(f64),
    AtMost(f64),
}

impl Operation {
    fn apply(self, figure: f64) -> f64 {
        match self {
            Self::Start(first) => first,
            Self::Add(term) => figure + term,
            Self::AddPercentOf(percent, whole) => figure + whole * percent / 100.0,
            Self::Times(factor) => figure * factor,
            Self::Percent(percent) => figure * percent / 100.0,
            Self::Divide(divisor) => figure / divisor,
            Self::RoundDown => cut(figure) as f64,
            Self::RoundNearest => cut(figure + 0.5_f64.copysign(figure)) as f64,
            Self::AtLeast(least) => figure.max(least),
            Self::AtMost(most) => figure.min(most),
        }
    }

    /// Whether it is worth a mention only where it changes the figure.
    fn is_adjustment(self) -> bool {
        matches!(
            self,
            Self::RoundDown | Self::RoundNearest | Self::AtLeast(_) | Self::AtMost(_)
        )
    }
}

impl From<Rounding> for Operation {
    fn from(rounding: Rounding) -> Self {
        match rounding {
            Rounding::Down => Self::RoundDown,
            Rounding::Nearest => Self::RoundNearest,
        }
    }
}

impl Display for Operation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let signed = |term: f64| {
            let sign = if term < 0.0 { '−' } else { '+' };
            format!("{sign} {}", shown(term.abs()))
        };
        match *self {
            Self::Start(first) => write!(out, "{}", shown(first)),
            Self::Add(term) => write!(out, "{}", signed(term)),
            Self::AddPercentOf(percent, whole) => {
                write!(out, "{}% of {}", signed(percent), shown(whole))
            }
            Self::Times(factor) => write!(out, "× {}", shown(factor)),
            Self::Percent(percent) => write!(out, "× {}%", shown(percent)),
            Self::Divide(divisor) => write!(out, "÷ {}", shown(divisor)),
            Self::RoundDown => write!(out, "rounded down"),
            Self::RoundNearest => write!(out, "rounded"),
            Self::AtLeast(least) => write!(out, "at least {}", shown(least)),
            Self::AtMost(most) => write!(out, "at most {}", shown(most)),
        }
    }
}

/// A number without floating-point dust.
fn shown(number: f64) -> String {
    let fixed = format!("{:.8}", number + 0.0);
    fixed.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Steps in the making. While the battle is not tracing it holds none, and costs nothing.
pub struct Account(Option<Vec<Step>>);

impl Account {
    pub fn new(tracing: bool, earlier: &[Step]) -> Self {
        Self(tracing.then(|| earlier.to_vec()))
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.0.unwrap_or_default()
    }

    fn figure(&self) -> f64 {
        let last = self.0.as_ref().and_then(|steps| steps.last());
        last.map_or(0.0, |step| step.value)
    }

    /// The step that brings the figure to `value`. `why` gives its detail and its operations.
    pub fn step(&mut self, step: &str, value: f64, why: impl FnOnce() -> (String, Vec<Operation>)) {
        let mut figure = self.figure();
        let Some(steps) = &mut self.0 else { return };
        let (detail, mut operations) = why();
        operations.retain(|operation| {
            let before = figure;
            figure = operation.apply(before);
            !operation.is_adjustment() || shown(figure) != shown(before)
        });
        let mut working = String::new();
        for operation in &operations {
            if !working.is_empty() {
                working += if operation.is_adjustment() { ", " } else { " " };
            }
            working += &operation.to_string();
        }
        steps.push(Step {
            step: step.to_owned(),
            detail,
            operations,
            working,
            value,
            bonus: None,
            location: None,
        });
    }

    fn credit(&mut self, bonus: &str, location: &Location) {
        if let Some(step) = self.0.as_mut().and_then(|steps| steps.last_mut()) {
            (step.bonus, step.location) = (Some(bonus.to_owned()), Some(location.clone()));
        }
    }

    /// Where bonuses have left a fraction, or more or less than an amount can be, the step that
    /// makes it `amount`. It stands alone, so that no bonus is credited with it.
    pub fn make_whole(&mut self, amount: i64, rounding: Rounding) {
        if self.0.is_some() && shown(self.figure()) != amount.to_string() {
            let operations = whole_within(rounding, 0, MAX_FIGURE);
            self.step("rounding", amount as f64, || (String::new(), operations));
        }
    }

    /// A step for each handler's change to the figure's field, or to the others named.
    pub fn amendments(&mut self, amendments: &[Amendment], field: &str, others: &[&str]) {
        let named = |value: &Value| match value {
            Value::Number(number) => shown(*number),
            other => other.as_text().unwrap_or("none").to_owned(),
        };
        let bears = |it: &&Amendment| it.field == field || others.contains(&&*it.field);
        for change in amendments.iter().filter(bears) {
            let number = |value: &Value| value.as_number().unwrap_or_default();
            let (from, to) = (number(&change.from), number(&change.to));
            let (value, operations) = match change.field == field {
                true => (to, vec![Operation::Add(to - from)]),
                false => (self.figure(), Vec::new()),
            };
            let (from, to) = (named(&change.from), named(&change.to));
            let detail = format!("{} from {from} to {to}", change.field);
            self.step("handler", value, || (detail, operations));
            self.credit(&change.bonus, &change.location);
        }
    }

    /// A step for each bonus's own share of a stat that is a percentage, which brings the figure to
    /// `amount`. They stand in the order of the formula: the base, `add`s, `percent`s, `scale`s.
    pub fn modifiers(
        &mut self,
        stat: &str,
        modifiers: impl FnOnce() -> Vec<Modifier>,
        amount: i64,
        rounding: Rounding,
    ) {
        if self.0.is_none() {
            return;
        }
        let (modifiers, unmodified) = (modifiers(), self.figure());
        let bases = modifiers.iter().filter_map(|it| Some((it, it.base?)));
        if let Some((it, base)) = bases.max_by(|one, other| one.1.total_cmp(&other.1)) {
            self.share(stat, it, ("base", base), Operation::Percent(base));
        }
        for it in modifiers.iter().filter(|it| it.add != 0.0) {
            let operation = Operation::AddPercentOf(it.add, unmodified);
            self.share(stat, it, ("add", it.add), operation);
        }
        let sum = self.figure();
        for it in modifiers.iter().filter(|it| it.percent != 0.0) {
            let operation = Operation::AddPercentOf(it.percent, sum);
            self.share(stat, it, ("percent", it.percent), operation);
        }
        for it in modifiers.iter().filter(|it| it.scale != 1.0) {
            self.share(stat, it, ("scale", it.scale), Operation::Times(it.scale));
        }
        self.make_whole(amount, rounding);
    }

    fn share(&mut self, stat: &str, by: &Modifier, (key, term): (&str, f64), operation: Operation) {
        self.step(stat, operation.apply(self.figure()), || {
            (format!("{key} = {}", shown(term)), vec![operation])
        });
        self.credit(&by.bonus, &by.location);
    }

    /// The one step of a sale that a handler has cancelled.
    pub fn refusal(&mut self, amendments: &[Amendment]) {
        self.step("final", 0.0, || ("the sale is refused".into(), Vec::new()));
        if let Some(last) = amendments.last() {
            self.credit(&last.bonus, &last.location);
        }
    }

    /// The last step of a price, a time or a refund.
    pub fn close(mut self, value: i64, least: i64, most: i64) -> Vec<Step> {
        self.step("final", value as f64, || {
            let operations = whole_within(Rounding::Down, least, most);
            ("as a whole number".to_owned(), operations)
        });
        self.into_steps()
    }
}

fn whole_within(rounding: Rounding, least: i64, most: i64) -> Vec<Operation> {
    vec![
        Operation::AtLeast(least as f64),
        Operation::AtMost(most as f64),
        rounding.into(),
    ]
}
