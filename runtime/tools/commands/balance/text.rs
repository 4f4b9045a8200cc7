//! The report for a terminal.

use super::summary::{Comparison, Measure, Ranks, Side, Summary};
use crate::tools::terminal::plain;
use crate::tools::words::{columns, count, heading, thousands};

pub fn report(summary: &Summary) -> String {
    let caveats = summary.caveats();
    let caveats: Vec<_> = caveats
        .iter()
        .map(|it| heading(&format!("Warning: {it}")))
        .collect();
    let mut parts = Vec::from_iter((!caveats.is_empty()).then(|| caveats.join("\n")));
    parts.push(format!(
        "{} of {} for each variant, seeds {} to {}. Wins and value are {}'s.\nBaseline: {}",
        count(summary.battles, "battle"),
        plain(&summary.scenario),
        summary.first_seed,
        summary.last_seed(),
        plain(&summary.house),
        plain(&summary.baseline.label),
    ));
    for comparison in &summary.comparisons {
        parts.push(heading(&format!("Variant: {}", comparison.variant.label)));
        parts.push(changes(summary, comparison));
        parts.push(plain(&summary.conclusion(comparison)).to_string());
    }
    parts.push(ranks("the baseline", &summary.baseline));
    let changed = summary
        .comparisons
        .iter()
        .filter(|it| it.battles_changed > 0);
    parts.extend(changed.map(|it| ranks(&it.variant.label, &it.variant)));
    parts.join("\n\n")
}

fn changes(summary: &Summary, comparison: &Comparison) -> String {
    let row = |measure: Measure| {
        let change = comparison.change(measure);
        vec![
            measure.title().to_owned(),
            measure.level(summary.baseline.mean(measure), summary.baseline.rate),
            measure.level(comparison.variant.mean(measure), summary.baseline.rate),
            measure.step(change.estimate, summary.baseline.rate),
            measure.range(change, summary.baseline.rate),
            summary.verdict(comparison, measure).to_owned(),
        ]
    };
    let header = ["", ">Baseline", ">Variant", ">Change", ">95% interval", ""];
    columns(&header, Measure::ALL.map(row))
}

fn ranks(label: &str, side: &Side) -> String {
    let title = heading(&format!("Ranks in {label}"));
    if side
        .ranks
        .reached
        .iter()
        .all(|it| it.median_ticks.is_none())
    {
        return format!("{title}: no unit was promoted");
    }
    let mut header = vec!["Type".to_owned(), ">Units".to_owned()];
    header.extend((side.ranks.reached.iter()).map(|it| format!(">Rank {}", it.rank)));
    let row = |name: &str, ranks: &Ranks| {
        let mut cells = vec![name.to_owned(), thousands(ranks.units as i64)];
        cells.extend(ranks.reached.iter().map(|it| it.label(side.rate)));
        cells
    };
    let rows = side.ranks_by_type.iter().map(|(id, ranks)| row(id, ranks));
    let table = columns(&header, rows.chain([row("all types", &side.ranks)]));
    format!("{title}: the share that gets there, and the median time it takes\n\n{table}")
}
