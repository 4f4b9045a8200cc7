//! `data/warheads.toml`.

use std::collections::HashMap;

use super::armor::{Armors, Fallback, MAX_VERSUS};
use super::ini::{Field, View};
use super::notes::Topic;
use super::sheet::{Row, Sheet, figure};
use super::{Files, Game, LEPTONS_PER_CELL, MAX_CELLS, Rules};

/// Flags that replace a warhead's damage with an effect of another sort.
const EFFECTS: [&str; 13] = [
    "MindControl",
    "Temporal",
    "Parasite",
    "IvanBomb",
    "BombDisarm",
    "IsLocomotor",
    "ElectricAssault",
    "MakesDisguise",
    "Psychedelic",
    "Airstrike",
    "EMEffect",
    "Webby",
    "NukeMaker",
];
/// Before Red Alert 2, every blast reaches this far, and `Spread` only slows its falloff.
const EARLY_SPLASH_CELLS: f64 = 1.5;
const LEPTONS_PER_SPREAD: f64 = 5.0;

/// What weapons and the scenario need to know of a warhead.
pub struct Warhead {
    /// The share of damage by armour class.
    pub versus: HashMap<String, f64>,
    /// In the games it does something other than damage.
    pub is_special: bool,
}

pub fn write(rules: &Rules, armors: &Armors, files: &mut Files) -> Vec<Warhead> {
    let mut sheet = Sheet::default();
    let mut warheads = Vec::new();
    for item in &rules.roster.warheads.items {
        let view = rules.ini.view(item.section);
        let shares = versus(&view, armors);
        let shares = || armors.ids().zip(shares.iter().copied());
        let mut percents = Row::default();
        for (class, share) in shares() {
            percents.set(class, figure(share * 100.0));
        }
        let mut row = Row::default();
        row.inline("versus", percents);
        splash(&view, rules.game, &mut row);
        sheet.entry("warheads", &item.id, &item.section.place, row);
        warheads.push(Warhead {
            versus: shares()
                .map(|(class, share)| (class.to_owned(), share))
                .collect(),
            is_special: view.note_unsupported(&EFFECTS, "does only its damage"),
        });
    }
    let text =
        sheet.text("`versus` is the percent of damage by armour class. Distances are in cells.");
    files.insert("data/warheads.toml".into(), text);
    warheads
}

/// The share of damage for each class, in order.
fn versus(view: &View, armors: &Armors) -> Vec<f64> {
    let classes = armors.stock.len();
    let mut shares = Vec::new();
    if let Some(field) = view.get("Verses") {
        shares.extend(field.items().into_iter().map(share));
        let count = shares.len();
        let outcome = if count < classes {
            "the rest take 100%"
        } else {
            "the rest are dropped"
        };
        if count != classes {
            let problem = format!("has {count} figures for {classes} armour classes; {outcome}");
            field.note(Topic::BadValue, problem);
        }
    }
    shares.resize(classes, 1.0);
    for added in &armors.added {
        shares.push(match (view.get_coined(&added.key), &added.default) {
            (Some(field), _) => share(field),
            (None, Fallback::Like(index)) => shares[*index],
            (None, Fallback::Fixed(share)) => *share,
        });
    }
    shares
}

fn share(field: Field) -> f64 {
    let share = field.number(-MAX_VERSUS..=MAX_VERSUS);
    if share.abs() >= 5.0 && !field.text.contains('%') {
        let problem = format!("has no `%`, so it is {share} times the damage, as in the games");
        field.note(Topic::BadValue, problem);
    }
    share
}

fn splash(view: &View, game: Game, row: &mut Row) {
    if game >= Game::Ra2 {
        let cells = view.number("CellSpread", 0.0..=MAX_CELLS).unwrap_or(0.0);
        let edge = view.number("PercentAtMax", 0.0..=100.0).unwrap_or(1.0);
        if cells > 0.0 {
            row.set("splash", figure(cells)).set("falloff", "linear");
            row.set("edge_percent", figure(edge * 100.0));
        }
    } else if let spread @ 1.. = view.whole("Spread", 0..=50_000).unwrap_or(1) {
        let step = spread as f64 * LEPTONS_PER_SPREAD / LEPTONS_PER_CELL;
        row.set("splash", EARLY_SPLASH_CELLS)
            .set("falloff", "divide");
        row.set("falloff_step", figure(step));
    }
}
