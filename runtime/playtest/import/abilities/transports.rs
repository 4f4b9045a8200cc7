//! Transports whose passengers fight: `Gunner` and `OpenTopped`.

use std::collections::HashSet;

use super::modes::{MAX_NUMBERED, Modes, STRIDE, flag, numbered};
use super::script::Script;
use crate::import::ini::Field;
use crate::import::lua::{number, string};
use crate::import::notes::Topic;
use crate::import::units::Draft;
use crate::import::weapons::Weapon;
use crate::import::{MAX_CELLS, Rules};

/// As in Yuri's Revenge.
const STOCK_RANGE_BONUS: i64 = 2;
const STOCK_DAMAGE_MULTIPLIER: f64 = 1.2;
const MAX_MULTIPLIER: f64 = 1_000.0;

/// The types with an `IFVMode`.
pub struct Riders<'a> {
    modes: Vec<(&'a str, i64, Field<'a>)>,
    /// The numbers of weapons for which the script has a table of riders. Gunners share them.
    written: HashSet<i64>,
}

impl<'a> Riders<'a> {
    pub fn read(rules: &'a Rules<'a>) -> Self {
        let modes = rules.roster.types.items.iter().filter_map(|item| {
            let field = rules.ini.view(item.section).get("IFVMode")?;
            Some((item.id.as_str(), field.whole(0..=MAX_NUMBERED), field))
        });
        Self {
            modes: modes.filter(|it| it.1 > 0).collect(),
            written: HashSet::new(),
        }
    }

    /// The name of the table for a gunner with so many weapons.
    fn table(&mut self, count: i64, script: &mut Script) -> String {
        let name = format!("riders_of_{count}");
        if !self.written.insert(count) {
            return name;
        }
        let mut text = format!("local {name} = {{\n");
        for &(id, mode, field) in &self.modes {
            if mode < count {
                text += &format!("  [{}] = {},\n", string(id), mode * STRIDE as i64);
            } else {
                let problem = format!(
                    "is past the last weapon of a `Gunner` with {count}, which keeps its first"
                );
                field.note(Topic::BadValue, problem);
            }
        }
        script.line("gunner", &(text + "}"));
        name
    }
}

pub fn add_gunner<'a>(
    draft: &Draft<'a>,
    weapons: &'a [Weapon<'a>],
    riders: &mut Riders,
    modes: &mut Modes<'a>,
    script: &mut Script,
) {
    let Some(flag) = flag(draft, "Gunner").filter(|it| modes.claim(*it)) else {
        return;
    };
    note_if_seatless(draft, flag);
    let view = &draft.view;
    let count = view
        .whole("WeaponCount", 1..=MAX_NUMBERED)
        .unwrap_or_else(|| {
            view.note_missing("WeaponCount", "every `WeaponN` that it has is taken");
            let is_given = |it: &i64| view.has_any(&[&format!("Weapon{it}")]);
            (1..=MAX_NUMBERED).rfind(is_given).unwrap_or(1)
        });
    for number in 2..=count {
        let slot = numbered(draft, weapons, number);
        let field = view.get_derived(&format!("Weapon{number}"));
        if let Some(field) = field.filter(|_| slot[0].is_some_and(|it| it.is_suicide)) {
            field.note(
                Topic::Unsupported,
                "is an ordinary shot, and no suicide attack",
            );
        }
        modes.push_only(slot);
    }
    let loadouts = riders.table(count, script);
    script.grant("gunner", draft.unit.id, &[("loadouts", loadouts)]);
}

pub fn add_open_top(draft: &Draft, script: &mut Script) {
    let Some(flag) = flag(draft, "OpenTopped") else {
        return;
    };
    note_if_seatless(draft, flag);
    let figure = |own, general| {
        let general = draft.rules.combat_figure(general);
        draft.view.get(own).or(general)
    };
    let most = MAX_CELLS as i64;
    let range = figure("OpenTopped.RangeBonus", "OpenToppedRangeBonus");
    let range = range.map_or(STOCK_RANGE_BONUS, |it| it.whole(-most..=most));
    let damage = figure("OpenTopped.DamageMultiplier", "OpenToppedDamageMultiplier");
    let damage = damage.map_or(STOCK_DAMAGE_MULTIPLIER, |it| {
        it.number(0.0..=MAX_MULTIPLIER)
    });
    let params = [("range", range.to_string()), ("firepower", number(damage))];
    script.grant("open_topped", draft.unit.id, &params);
}

fn note_if_seatless(draft: &Draft, flag: Field) {
    if !draft.view.has_any(&["Passengers"]) {
        flag.note(Topic::BadValue, "does nothing without `Passengers`");
    }
}
