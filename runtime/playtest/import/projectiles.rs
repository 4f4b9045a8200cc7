//! How a weapon's shot flies.

use super::ini::View;
use super::sheet::{Row, figure};
use super::{Game, LEPTONS_PER_CELL, Rules, TICKS_PER_SECOND, leptons_per_tick};

const KEYS: &[&str] = &["AA", "AG", "Inviso", "Arcing", "Shadow", "Arm", "High"];
/// Leptons a tick at a `Speed` of 100.
const TOP_SPEED: f64 = 255.0;
/// Ticks for a bomb of Red Alert to fall, freely and by parachute.
const FALL_TICKS: (f64, f64) = (14.0, 88.0);
const DEFAULT_GRAVITY: i64 = 3;
const MAX_GRAVITY: i64 = 500;

/// A weapon's projectile, if it has one. The later games make a plain one of any name.
pub fn find<'a>(rules: &Rules<'a>, weapon: &View<'a>) -> Option<View<'a>> {
    let (ini, field) = (rules.ini, weapon.get("Projectile")?);
    if let Some(section) = ini.find(field.text, KEYS) {
        return Some(ini.view(section));
    }
    if field.is_none() {
        return None;
    }
    let names = ini.sections().map(|it| it.name.as_str());
    field.note_unknown("names no section, so it hits the ground only", names);
    (rules.game > Game::Ra).then(|| View::empty(ini))
}

struct Flight {
    /// In leptons a tick.
    speed: f64,
    is_arcing: bool,
    is_homing: bool,
}

/// Sets the keys of a weapon whose shot takes time. `range` is in cells.
pub fn write(rules: &Rules, weapon: &View, projectile: Option<&View>, range: f64, row: &mut Row) {
    let listed = weapon.whole("Speed", 0..=i64::MAX);
    let (listed, range) = (
        listed.map_or(0.0, leptons_per_tick),
        range * LEPTONS_PER_CELL,
    );
    let flight = match projectile {
        Some(it) if rules.game == Game::Ra => in_red_alert(it, listed, range),
        Some(it) => in_later_games(rules, it, listed, range),
        None => (listed < TOP_SPEED).then_some(Flight {
            speed: listed,
            is_arcing: false,
            is_homing: true,
        }),
    };
    if let Some(flight) = flight.filter(|it| it.speed > 0.0) {
        let cells = flight.speed.max(1.0) * TICKS_PER_SECOND / LEPTONS_PER_CELL;
        row.set(
            "projectile_speed",
            figure(libm::round(cells * 100.0) / 100.0),
        );
        row.flag("arcing", flight.is_arcing);
        row.maybe("homing", (!flight.is_homing).then_some(false));
    }
}

/// Only a shot that can turn follows its target.
fn in_red_alert(projectile: &View, listed: f64, range: f64) -> Option<Flight> {
    let (is_dropped, is_lobbed) = (projectile.is("Dropping"), projectile.is("Arcing"));
    let is_instant = listed == TOP_SPEED && (projectile.is("Inviso") || !is_lobbed);
    let speed = match (is_dropped, projectile.is("Parachuted")) {
        (true, false) => range / FALL_TICKS.0,
        (true, true) => range / FALL_TICKS.1,
        _ if is_instant => return None,
        _ if is_lobbed => listed.max(1.0),
        _ => listed,
    };
    Some(Flight {
        speed,
        is_arcing: is_lobbed && !is_dropped,
        is_homing: turns(projectile) && !is_dropped && !is_lobbed,
    })
}

/// A shot that cannot turn is thrown just hard enough for its range. These games aim it ahead of a
/// moving target, which homing stands in for.
fn in_later_games(rules: &Rules, projectile: &View, listed: f64, range: f64) -> Option<Flight> {
    let is_scattered = projectile.is("Arcing") & projectile.is("Inaccurate");
    let share = if projectile.is("Floater") { 0.5 } else { 1.0 };
    let speed = match turns(projectile) {
        true => listed,
        false => libm::floor(libm::sqrt(range * gravity(rules) * share * 1.2)),
    };
    let is_homing = !(is_scattered | projectile.is("Dropping"));
    (!projectile.is("Inviso")).then_some(Flight {
        speed,
        is_arcing: false,
        is_homing,
    })
}

fn turns(projectile: &View) -> bool {
    projectile.whole("ROT", i64::MIN..=i64::MAX).unwrap_or(0) != 0
}

fn gravity(rules: &Rules) -> f64 {
    let field = rules.moved_figure("AudioVisual", "Gravity");
    field.map_or(DEFAULT_GRAVITY, |it| it.whole(1..=MAX_GRAVITY)) as f64
}
