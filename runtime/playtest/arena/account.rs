//! Accounts: how a figure came about, in steps that can each be worked out from the one before.
//!
//! A step's operations describe what the battle did. Its value is the battle's own figure wherever
//! the battle has one, so an account that does not add up shows as one.

pub use brevet::tools::{Operation, Step};
use brevet::{Amendment, Location, Modifier, Value};

use super::data::Rounding;
use super::figures::{MAX_FIGURE, cut};

fn apply(operation: Operation, figure: f64) -> f64 {
    match operation {
        Operation::Start(first) => first,
        Operation::Add(term) => figure + term,
        Operation::AddPercentOf(percent, whole) => figure + whole * percent / 100.0,
        Operation::Times(factor) => figure * factor,
        Operation::Percent(percent) => figure * percent / 100.0,
        Operation::Divide(divisor) => figure / divisor,
        Operation::RoundDown => cut(figure) as f64,
        Operation::RoundNearest => cut(figure + 0.5_f64.copysign(figure)) as f64,
        Operation::AtLeast(least) => figure.max(least) + 0.0,
        Operation::AtMost(most) => figure.min(most) + 0.0,
        _ => figure,
    }
}

/// Whether it is worth a mention only where it changes the figure.
fn is_adjustment(operation: Operation) -> bool {
    use Operation::{AtLeast, AtMost, RoundDown, RoundNearest};
    matches!(operation, RoundDown | RoundNearest | AtLeast(_) | AtMost(_))
}

impl From<Rounding> for Operation {
    fn from(rounding: Rounding) -> Self {
        match rounding {
            Rounding::Down => Self::RoundDown,
            Rounding::Nearest => Self::RoundNearest,
        }
    }
}

fn in_words(operation: Operation) -> String {
    let signed = |term: f64| {
        let sign = if term < 0.0 { '−' } else { '+' };
        format!("{sign} {}", shown(term.abs()))
    };
    match operation {
        Operation::Start(first) => shown(first),
        Operation::Add(term) => signed(term),
        Operation::AddPercentOf(percent, whole) => {
            format!("{}% of {}", signed(percent), shown(whole))
        }
        Operation::Times(factor) => format!("× {}", shown(factor)),
        Operation::Percent(percent) => format!("× {}%", shown(percent)),
        Operation::Divide(divisor) => format!("÷ {}", shown(divisor)),
        Operation::RoundDown => "rounded down".to_owned(),
        Operation::RoundNearest => "rounded".to_owned(),
        Operation::AtLeast(least) => format!("at least {}", shown(least)),
        Operation::AtMost(most) => format!("at most {}", shown(most)),
        _ => String::new(),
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
            figure = apply(*operation, before);
            !is_adjustment(*operation) || shown(figure) != shown(before)
        });
        let mut working = String::new();
        for operation in &operations {
            if !working.is_empty() {
                working += if is_adjustment(*operation) { ", " } else { " " };
            }
            working += &in_words(*operation);
        }
        let mut new = Step::default();
        (new.step, new.detail, new.value) = (step.to_owned(), detail, value);
        (new.operations, new.working) = (operations, working);
        steps.push(new);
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
        self.step(stat, apply(operation, self.figure()), || {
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
