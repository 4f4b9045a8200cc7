//! The explanation for a terminal.

use super::sheet::{Bonus, Modifier, Sheet, Stat};
use crate::tools::game::{Figure, Step};
use crate::tools::terminal::plain;
use crate::tools::words::{columns, figure, heading, thousands};
use crate::{CastInfo, Meter};

pub fn page(sheet: &Sheet) -> String {
    let bonuses: Vec<_> = sheet.bonuses.iter().map(bonus).collect();
    let stats = sheet.stats.iter().flat_map(stat);
    let of_any = [
        introduction(sheet),
        heading("Bonuses"),
        match bonuses.is_empty() {
            true => "  none".to_owned(),
            false => bonuses.join("\n"),
        },
        heading("Stats"),
        match sheet.stats.is_empty() {
            true => "  none".to_owned(),
            false => columns(&["", ">Base", ">Final", "Changed by", "", ""], stats),
        },
    ];
    let own = [
        meters("Meters", &sheet.meters),
        casts("Casts", &sheet.casts),
    ];
    let of_house = sheet.house.iter().flat_map(|house| {
        let bonuses = Vec::from_iter(house.bonuses.iter().map(bonus)).join("\n");
        [
            Some(format!("{}\n\n{bonuses}", heading("Its house's bonuses"))),
            meters("Its house's meters", &house.meters),
            casts("Its house's casts", &house.casts),
        ]
    });
    let parts = (of_any.into_iter())
        .chain(own.into_iter().chain(of_house).flatten())
        .chain(sheet.figures.iter().map(reckoning));
    Vec::from_iter(parts).join("\n\n")
}

fn meters(title: &str, all: &[Meter]) -> Option<String> {
    let row = |it: &Meter| {
        vec![
            it.name.clone(),
            figure(it.value),
            figure(it.max),
            figure(it.regen),
        ]
    };
    let table = columns(
        &["", ">Starts at", ">Most", ">A second"],
        all.iter().map(row),
    );
    (!all.is_empty()).then(|| format!("{}\n\n{table}", heading(title)))
}

fn casts(title: &str, all: &[CastInfo]) -> Option<String> {
    let row = |it: &CastInfo| {
        let cost = it
            .cost
            .iter()
            .map(|(what, amount)| format!("{} {what}", figure(*amount)));
        let [cooldown, time] = [it.cooldown, it.time].map(|ticks| format!("{ticks} ticks"));
        let range = it.range.map_or("any".to_owned(), figure);
        vec![
            it.name.clone(),
            it.target.to_owned(),
            range,
            cooldown,
            time,
            Vec::from_iter(cost).join(", "),
        ]
    };
    let heads = ["", "Target", ">Range", ">Cooldown", ">Takes", "Cost"];
    let table = columns(&heads, all.iter().map(row));
    (!all.is_empty()).then(|| format!("{}\n\n{table}", heading(title)))
}

fn introduction(sheet: &Sheet) -> String {
    let mut title = format!("{} ({}) at rank {}", sheet.name, sheet.unit, sheet.rank);
    if let Some(faction) = &sheet.faction {
        title += &format!(", for {faction}");
    }
    let thresholds: Vec<_> = sheet.thresholds.iter().map(|&xp| thousands(xp)).collect();
    let mut facts = match thresholds.is_empty() {
        true => "It earns no ranks.".to_owned(),
        false => format!("Its ranks come at {} XP.", thresholds.join(" / ")),
    };
    if !sheet.owns.is_empty() {
        facts += &format!(" Its house also owns {}.", sheet.owns.join(", "));
    }
    format!("{}\n{}", heading(&title), plain(&facts))
}

fn bonus(bonus: &Bonus) -> String {
    let origin = match &bonus.granted_at {
        Some(place) => format!("granted at {place}"),
        None => "lent by another bonus".to_owned(),
    };
    let defined =
        (bonus.defined_at.as_ref()).map_or(String::new(), |it| format!("defined at {it}, "));
    let mut lines = vec![format!(
        "  {}  {}",
        heading(&bonus.name),
        plain(&bonus.summary)
    )];
    let details = [bonus.params_text.clone(), defined + &origin];
    let details = details.iter().filter(|it| !it.is_empty());
    lines.extend(details.map(|it| format!("      {}", plain(it))));
    lines.join("\n")
}

/// A row for each modifier that does something, the first of which also has the figures.
fn stat(stat: &Stat) -> Vec<Vec<String>> {
    let name = match &stat.weapon {
        Some(weapon) => format!("{} of {weapon}", stat.stat),
        None => stat.stat.clone(),
    };
    let through = stat.through.map_or(String::new(), |it| format!("{it} "));
    let step = |it: &Modifier| {
        let change = format!("{through}{}", change(it)?);
        Some([change, it.bonus.clone(), it.location.to_string()])
    };
    let mut steps = stat.modifiers.iter().filter_map(step);
    let figures = [name, figure(stat.base), figure(stat.value)];
    let first = [figures, steps.next().unwrap_or_default()].concat();
    let rest = steps.map(|step| [Default::default(), step].concat());
    std::iter::once(first).chain(rest).collect()
}

fn change(modifier: &Modifier) -> Option<String> {
    let signed = |number: f64| format!("{}{}", if number < 0.0 { "" } else { "+" }, figure(number));
    let parts = [
        modifier.base.map(|base| format!("base {}", figure(base))),
        (modifier.add != 0.0).then(|| signed(modifier.add)),
        (modifier.percent != 0.0).then(|| signed(modifier.percent) + "%"),
        (modifier.scale != 1.0).then(|| format!("x {}", figure(modifier.scale))),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn reckoning(reckoning: &Figure) -> String {
    let title = match reckoning.allowed {
        Some((_, false)) => reckoning.title.to_owned(),
        _ => format!("{}: {}", reckoning.title, thousands(reckoning.value)),
    };
    format!("{}\n\n{}", heading(&title), steps(reckoning))
}

fn steps(reckoning: &Figure) -> String {
    let row = |step: &Step| {
        let place = step.location.as_ref().map(ToString::to_string);
        let by = step.bonus.clone().unwrap_or_else(|| step.detail.clone());
        vec![
            step.working.clone(),
            figure(step.value),
            by,
            place.unwrap_or_default(),
        ]
    };
    columns(&[">", ">", "", ""], reckoning.steps.iter().map(row))
}
