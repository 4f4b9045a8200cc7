//! The `--html` report: one file, with no script and nothing to fetch.

use super::plots;
use super::summary::{Comparison, Measure, Ranks, Side, Summary};
use crate::tools::words::{count, thousands};

pub fn report(summary: &Summary) -> String {
    let (scenario, house) = (escape(&summary.scenario), escape(&summary.house));
    let comparisons = summary.comparisons.iter();
    let sections: String = comparisons.map(|it| section(summary, it)).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         {GENERATOR}\n\
         <title>Balance of {scenario}</title>\n<style>\n{style}</style>\n\
         <header><p class=\"eyebrow\">Brevet balance report</p><h1>{baseline}</h1>\n\
         <p>{battles} of <b>{scenario}</b> for each variant, seeds {first} to {last}. \
         Wins and surviving value are those of <b>{house}</b>.</p></header>\n\
         {caveats}{sweep}{sections}\
         <footer>Each change is variant minus baseline, paired by seed, with its 95% interval. \
         An interval that holds zero is within noise.</footer></html>\n",
        style = include_str!("report.css"),
        baseline = escape(&summary.baseline.label),
        battles = count(summary.battles, "battle"),
        first = summary.first_seed,
        last = summary.last_seed(),
        caveats = caveats(summary),
        sweep = sweep(summary),
    )
}

/// Marks a file as a report, which a later one may replace.
pub const GENERATOR: &str = r#"<meta name="generator" content="brevet balance">"#;

fn escape(text: &str) -> String {
    let text = crate::tools::terminal::plain(text).replace('&', "&amp;");
    (text.replace('<', "&lt;").replace('>', "&gt;")).replace('"', "&quot;")
}

fn caveats(summary: &Summary) -> String {
    let item = |caveat: &String| format!("<li>{}</li>", escape(caveat));
    match summary.caveats().iter().map(item).collect::<String>() {
        items if items.is_empty() => items,
        items => {
            format!("<div class=\"panel caveats\"><h3>Read this first</h3><ul>{items}</ul></div>\n")
        }
    }
}

/// Every variant's changes on shared scales.
fn sweep(summary: &Summary) -> String {
    if summary.comparisons.len() < 2 {
        return String::new();
    }
    let cell = |comparison: &Comparison, measure: Measure| {
        let reach = plots::reach(summary.comparisons.iter().map(|it| it.change(measure)));
        let change = comparison.change(measure);
        let (figure, plot) = (
            measure.step(change.estimate, summary.baseline.rate),
            plots::interval(change, reach),
        );
        format!("<td class=\"figure\">{figure}</td><td>{plot}</td>")
    };
    let row = |comparison: &Comparison| {
        let cells = Measure::ALL.map(|it| cell(comparison, it)).concat();
        let label = escape(&comparison.variant.label);
        format!("<tr><th>{label}</th>{cells}</tr>\n")
    };
    let titles = Measure::ALL.map(|it| format!("<th colspan=\"2\">{}</th>", it.title()));
    format!(
        "<section><h2>The sweep</h2><div class=\"panel\"><table class=\"sweep\">\
         <thead><tr><th>Variant</th>{}</tr></thead>\n{}</table></div></section>\n",
        titles.concat(),
        summary.comparisons.iter().map(row).collect::<String>(),
    )
}

fn section(summary: &Summary, comparison: &Comparison) -> String {
    let cards = Measure::ALL.map(|it| card(summary, comparison, it));
    format!(
        "<section><h2>Variant: {}</h2><p class=\"conclusion\">{}</p>\n\
         <p class=\"legend\"><i class=\"baseline\"></i>baseline <i class=\"variant\"></i>variant</p>\
         <div class=\"cards\">{}</div>\n{}</section>\n",
        escape(&comparison.variant.label),
        escape(&summary.conclusion(comparison)),
        cards.concat(),
        ranks(&summary.baseline, &comparison.variant),
    )
}

fn card(summary: &Summary, comparison: &Comparison, measure: Measure) -> String {
    let baseline = &summary.baseline;
    let (change, variant) = (comparison.change(measure), &comparison.variant);
    let spread = match measure {
        Measure::WinRate => plots::outcomes(baseline, variant),
        _ => plots::histogram(measure, baseline, variant),
    };
    format!(
        "<article class=\"panel\"><h3>{}<span class=\"{}\">{}</span></h3>\
         <p class=\"change\">{}</p><p>{} &rarr; {}</p>{}\
         <p class=\"range\">95% interval: {}</p>{spread}</article>\n",
        measure.title(),
        plots::tone(change),
        summary.verdict(comparison, measure),
        measure.step(change.estimate, summary.baseline.rate),
        measure.level(baseline.mean(measure), summary.baseline.rate),
        measure.level(variant.mean(measure), summary.baseline.rate),
        plots::interval(change, plots::reach([change])),
        measure.range(change, summary.baseline.rate),
    )
}

fn ranks(baseline: &Side, variant: &Side) -> String {
    let sides = [baseline, variant];
    let top = (baseline.ranks.reached.len()).max(variant.ranks.reached.len());
    if top == 0 {
        return String::new();
    }
    let row = |name: &str, ranks: [Option<&Ranks>; 2]| {
        let units = ranks.iter().flatten().next().map_or(0, |it| it.units);
        let cell = |at| {
            let (old, new) = (
                share(ranks[0], at, "baseline", baseline.rate),
                share(ranks[1], at, "variant", baseline.rate),
            );
            format!("<td>{old}{new}</td>")
        };
        format!(
            "<tr><th>{}</th><td class=\"figure\">{}</td>{}</tr>\n",
            escape(name),
            thousands(units as i64),
            (0..top).map(cell).collect::<String>(),
        )
    };
    let types: std::collections::BTreeSet<_> = sides
        .iter()
        .flat_map(|it| it.ranks_by_type.keys())
        .collect();
    let rows = (types.into_iter()).map(|id| row(id, sides.map(|it| it.ranks_by_type.get(id))));
    format!(
        "<div class=\"panel\"><h3>Who reaches each rank, and the median time it takes</h3>\
         <table><thead><tr><th>Type</th><th class=\"figure\">Units</th>{}</tr></thead>\n{}{}\
         </table></div>",
        (1..=top)
            .map(|rank| format!("<th>Rank {rank}</th>"))
            .collect::<String>(),
        row("all types", sides.map(|it| Some(&it.ranks))),
        rows.collect::<String>(),
    )
}

fn share(ranks: Option<&Ranks>, at: usize, class: &str, rate: u32) -> String {
    let reached = ranks.and_then(|it| it.reached.get(at));
    let percent = reached.and_then(|it| it.share).unwrap_or(0.0) * 100.0;
    let label = reached.map_or("-".to_owned(), |it| it.label(rate));
    format!(
        "<div class=\"share\"><span><i class=\"{class}\" style=\"width:{percent:.1}%\"></i></span>\
         {label}</div>"
    )
}
