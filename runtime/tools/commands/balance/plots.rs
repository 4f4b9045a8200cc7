//! The report's plots, as inline SVG. They hold figures only, never a pack's text.

use super::statistics::Interval;
use super::summary::{Measure, Side};

const WIDTH: f64 = 300.0;
/// Where the bars of a chart stand.
const FLOOR: f64 = 96.0;
const TALLEST: f64 = 84.0;

/// The CSS class of a change.
pub fn tone(change: Interval) -> &'static str {
    if change.covers(0.0) { "noise" } else { "clear" }
}

/// How far from zero an axis must go to hold these changes.
pub fn reach(changes: impl IntoIterator<Item = Interval>) -> f64 {
    let ends = (changes.into_iter()).flat_map(|it| [it.low, it.estimate, it.high]);
    (ends.filter(|it| it.is_finite()).map(f64::abs)).fold(f64::MIN_POSITIVE, f64::max) * 1.1
}

/// A change and its interval, against a line at zero.
pub fn interval(change: Interval, reach: f64) -> String {
    let x = |figure: f64| WIDTH / 2.0 * (1.0 + (figure / reach).clamp(-1.0, 1.0));
    let (zero, low, high) = (x(0.0), x(change.low), x(change.high));
    format!(
        "<svg viewBox=\"0 0 {WIDTH} 28\" class=\"{}\" role=\"img\" aria-label=\"95% interval\">\
         <path class=\"axis\" d=\"M0 14H{WIDTH}\"/><path class=\"zero\" d=\"M{zero} 1V27\"/>\
         <path class=\"span\" d=\"M{low:.1} 14H{high:.1}\"/>\
         <circle cx=\"{:.1}\" cy=\"14\" r=\"6\"/></svg>",
        tone(change),
        x(change.estimate),
    )
}

/// The shares of battles won, drawn and lost.
pub fn outcomes(baseline: &Side, variant: &Side) -> String {
    let shares = |side: &Side| {
        let won = side.win_rate.estimate;
        vec![won, side.draw_rate, (1.0 - won - side.draw_rate).max(0.0)]
    };
    let labels = [(1.0, "won"), (3.0, "no winner"), (5.0, "lost")];
    let labels = labels.map(|(sixths, text)| label(WIDTH * sixths / 6.0, "middle", text));
    bars(&shares(baseline), &shares(variant), &labels.concat())
}

/// How a measure is spread over the battles.
pub fn histogram(measure: Measure, baseline: &Side, variant: &Side) -> String {
    const BINS: usize = 16;
    let samples = [baseline, variant].map(|it| it.samples(measure));
    let all = || samples.iter().flatten().copied();
    let least = all().fold(f64::INFINITY, f64::min);
    let most = all().fold(least + 1.0, f64::max);
    let [old, new] = samples.each_ref().map(|samples| {
        let mut counts = [0.0; BINS];
        for sample in samples {
            let bin = (sample - least) / (most - least) * BINS as f64;
            counts[(bin as usize).min(BINS - 1)] += 1.0;
        }
        counts
    });
    let ends = label(0.0, "start", &measure.level(least, baseline.rate));
    bars(
        &old,
        &new,
        &(ends + &label(WIDTH, "end", &measure.level(most, baseline.rate))),
    )
}

fn label(x: f64, anchor: &str, text: &str) -> String {
    let y = FLOOR + 16.0;
    format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{text}</text>")
}

/// The baseline's and the variant's bars, side by side.
fn bars(baseline: &[f64], variant: &[f64], labels: &str) -> String {
    let peak = (baseline.iter().chain(variant)).fold(f64::MIN_POSITIVE, |peak, it| it.max(peak));
    let slot = WIDTH / baseline.len() as f64;
    let width = (slot * 0.42).min(28.0);
    let mut shapes = String::new();
    for (class, heights, shift) in [("baseline", baseline, -width), ("variant", variant, 0.0)] {
        for (at, height) in heights.iter().enumerate() {
            let (x, height) = (slot * (at as f64 + 0.5) + shift, height / peak * TALLEST);
            shapes += &format!(
                "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{:.1}\" width=\"{width:.1}\" \
                 height=\"{height:.1}\"/>",
                FLOOR - height
            );
        }
    }
    format!(
        "<svg viewBox=\"0 0 {WIDTH} {}\" role=\"img\" aria-label=\"Spread of the battles\">\
         {shapes}<path class=\"axis\" d=\"M0 {FLOOR}H{WIDTH}\"/>{labels}</svg>",
        FLOOR + 20.0
    )
}
