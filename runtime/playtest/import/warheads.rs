//! `data/warheads.toml`.

use std::collections::HashMap;

use super::abilities::Effect;
use super::armor::{Armors, Fallback, MAX_VERSUS};
use super::ini::{Field, View};
use super::notes::Topic;
use super::sheet::{Row, Sheet, figure, tidy};
use super::{Files, Game, LEPTONS_PER_CELL, MAX_CELLS, Rules};

/// Flags that replace a warhead's damage with an effect that is not imported.
const EFFECTS: [&str; 10] = [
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

/// What weapons and the scenario need to know of a warhead.
pub struct Warhead {
    /// The share of damage by armour class; 0 where a unit does not pick such targets by itself.
    pub versus: HashMap<String, f64>,
    /// In cells.
    pub splash: f64,
    pub effect: Option<Effect>,
    /// In the games it does something else, which is not imported.
    pub has_other_effect: bool,
}

pub fn write(rules: &Rules, armors: &Armors, files: &mut Files) -> Vec<Warhead> {
    let mut sheet = Sheet::default();
    let mut warheads = Vec::new();
    for item in &rules.roster.warheads.items {
        let view = rules.ini.view(item.section);
        let (mut percents, mut limits) = (Row::default(), Row::default());
        let mut picked = HashMap::new();
        for (class, share) in armors.ids().zip(versus(&view, armors, rules.game)) {
            let limit = engagement(&view, class, share).filter(|_| rules.game >= Game::Ra2);
            percents.set(class, figure(share * 100.0));
            limits.maybe(class, limit);
            picked.insert(class.to_owned(), limit.map_or(share, |_| 0.0));
        }
        let mut row = Row::default();
        row.inline("versus", percents).inline("engage", limits);
        // In Red Alert a bite and a cure touch only their target.
        let spreads = rules.game > Game::Ra || !["organic", "mechanical"].contains(&&*item.id);
        let splash = spreads.then(|| splash(&view, rules.game, &mut row));
        sheet.entry("warheads", &item.id, &item.section.place, row);
        warheads.push(Warhead {
            versus: picked,
            splash: splash.unwrap_or(0.0),
            effect: Effect::of(&view),
            has_other_effect: view.note_unsupported(&EFFECTS, "does only its damage"),
        });
    }
    let text =
        sheet.text("`versus` is the percent of damage by armour class. Distances are in cells.");
    files.insert("data/warheads.toml".into(), text);
    warheads
}

/// The share of damage for each class, in order.
fn versus(view: &View, armors: &Armors, game: Game) -> Vec<f64> {
    let classes = armors.stock.len();
    let share = |field| share(field, game);
    let mut shares = vec![1.0; classes];
    if let Some(field) = view.get("Verses") {
        shares = field.items().into_iter().map(share).collect();
        let (count, rest) = (shares.len(), if game == Game::Ra { 0.0 } else { 1.0 });
        let outcome = match count < classes {
            true => format!("the rest take {}%", rest * 100.0),
            false => "the rest are dropped".to_owned(),
        };
        if count != classes {
            let problem = format!("has {count} figures for {classes} armour classes; {outcome}");
            field.note(Topic::BadValue, problem);
        }
        shares.resize(classes, rest);
    }
    for (class, slot) in armors.stock.iter().zip(&mut shares) {
        *slot = view
            .get_derived(&format!("Versus.{class}"))
            .map_or(*slot, share);
    }
    for added in &armors.added {
        shares.push(match (view.get_derived(&added.key), &added.default) {
            (Some(field), _) => share(field),
            (None, Fallback::Like(index)) => shares[*index],
            (None, Fallback::Fixed(share)) => *share,
        });
    }
    shares
}

fn share(field: Field, game: Game) -> f64 {
    let share = field.number(-MAX_VERSUS..=MAX_VERSUS);
    let (is_percent, percent) = (field.text.contains('%'), tidy(share * 100.0));
    if share.abs() >= 5.0 && !is_percent {
        let problem = format!("has no `%`, so it is {share} times the damage, as in the games");
        field.note(Topic::BadValue, problem);
    }
    if !is_percent || libm::fmod(percent, 1.0) == 0.0 {
        return share;
    }
    // Red Alert overlooks a `%` after a fraction, and the later games drop the fraction.
    let share = match game {
        Game::Ra => percent.clamp(-MAX_VERSUS, MAX_VERSUS),
        _ => libm::trunc(percent) / 100.0,
    };
    let percent = tidy(share * 100.0);
    let problem = format!("is not a whole percentage; it is read as {percent}%, as the game does");
    field.note(Topic::BadValue, problem);
    share
}

/// What keeps a unit from picking a target of this class: 1%, 2%, or the keys of Ares.
fn engagement(view: &View, class: &str, share: f64) -> Option<&'static str> {
    let percent = tidy(share * 100.0);
    let flag = |name| view.get_derived(&format!("Versus.{class}.{name}"))?.flag();
    let picks = flag("PassiveAcquire").unwrap_or(percent != 1.0 && percent != 2.0);
    let answers = flag("Retaliate").unwrap_or(percent != 1.0);
    match (picks, answers) {
        (true, _) => None,
        (false, true) => Some("when_attacked"),
        (false, false) => Some("when_ordered"),
    }
}

/// Sets the keys of its splash, and gives how far that reaches.
fn splash(view: &View, game: Game, row: &mut Row) -> f64 {
    if game >= Game::Ra2 {
        let cells = view.number("CellSpread", 0.0..=MAX_CELLS).unwrap_or(0.0);
        let edge = view.number("PercentAtMax", 0.0..=100.0).unwrap_or(1.0);
        if cells > 0.0 {
            row.set("splash", figure(cells)).set("falloff", "linear");
            row.set("edge_percent", figure(edge * 100.0));
        }
        return cells;
    }
    row.set("splash", EARLY_SPLASH_CELLS);
    let leptons = match view.whole("Spread", i64::MIN..=50_000).unwrap_or(1) {
        ..0 => return EARLY_SPLASH_CELLS,
        0 => 2,
        spread if game == Game::Ra => spread * 5,
        spread => spread * 3,
    };
    row.set("falloff", "divide");
    row.set("falloff_step", figure(leptons as f64 / LEPTONS_PER_CELL));
    EARLY_SPLASH_CELLS
}
