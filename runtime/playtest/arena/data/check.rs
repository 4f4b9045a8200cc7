//! Puts the names in data in lower case, and refuses dangling ones and absurd figures.

use std::collections::BTreeSet;

use brevet::{Diagnostic, Error};

use super::{Data, Kind, UnitData, WarheadData, WeaponData};
use crate::arena::figures::{MAX_BURST, MAX_CELLS, MAX_CREW, MAX_FIGURE, MAX_TICKS};
use crate::arena::keys::Keys;

const MAX_PERCENT: f64 = 1e6;
const MAX_SPEED: f64 = 15.0 * MAX_CELLS;
const MAX_RADIUS: f64 = 4.0;
const CLASS: &str = "kind, tag or unit type";

/// What a name in data may refer to.
struct Known {
    warheads: BTreeSet<String>,
    weapons: BTreeSet<String>,
    types: BTreeSet<String>,
    classes: BTreeSet<String>,
}

fn lower<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    names
        .into_iter()
        .for_each(|name| *name = name.to_lowercase());
}

impl Data {
    /// Reads merged data, with its warnings.
    pub(in crate::arena) fn read(source: &brevet::Data) -> Result<(Self, Vec<Diagnostic>), Error> {
        let mut data: Self = source.decode()?;
        data.lower_names();
        let mut keys = Keys::new(source);
        let known = data.known();
        data.check_settings(&mut keys);
        for (id, warhead) in &data.warheads {
            keys.enter(&["warheads", id]);
            warhead.check(&mut keys);
        }
        for (id, weapon) in &data.weapons {
            keys.enter(&["weapons", id]);
            weapon.check(&mut keys, &known);
        }
        for (id, unit) in &data.units {
            keys.enter(&["units", id]);
            unit.check_figures(&mut keys);
            unit.check_names(&mut keys, &known);
        }
        data.check_armor(&mut keys);
        Ok((data, keys.finish()?))
    }

    fn lower_names(&mut self) {
        for weapon in self.weapons.values_mut() {
            lower(weapon.only.iter_mut().chain(&mut weapon.except));
            lower(&mut weapon.warhead);
        }
        for unit in self.units.values_mut() {
            lower(unit.mine.iter_mut().chain([&mut unit.armor]));
            lower(unit.primary.iter_mut().chain(&mut unit.secondary));
            lower(unit.tags.iter_mut().chain(&mut unit.factions));
            lower(unit.docks.iter_mut().chain(&mut unit.carries));
            lower(unit.produces.iter_mut().chain(&mut unit.crew));
            lower(&mut unit.prerequisites);
            lower(unit.death_blast.iter_mut().flat_map(|it| &mut it.warhead));
            for loadout in &mut unit.loadouts {
                lower(loadout.primary.iter_mut().chain(&mut loadout.secondary));
            }
        }
    }

    fn known(&self) -> Known {
        let tags = self.units.values().flat_map(|unit| &unit.tags);
        let kinds = Kind::ALL.map(|kind| kind.name().to_owned());
        Known {
            warheads: self.warheads.keys().cloned().collect(),
            weapons: self.weapons.keys().cloned().collect(),
            types: self.units.keys().cloned().collect(),
            classes: self
                .units
                .keys()
                .chain(tags)
                .cloned()
                .chain(kinds)
                .collect(),
        }
    }

    fn check_settings(&self, keys: &mut Keys) {
        keys.enter(&["combat"]);
        keys.within("burst_gap", self.combat.burst_gap, 0..=MAX_TICKS);
        keys.within("extra_wait", self.combat.extra_wait, 0..=MAX_TICKS);
        keys.within("max_damage", self.combat.max_damage, 1..=MAX_FIGURE);
        keys.within("crush_radius", self.combat.crush_radius, 0.0..=MAX_RADIUS);
        keys.within(
            "chronoshift_ticks",
            self.combat.chronoshift_ticks,
            0..=MAX_TICKS,
        );
        keys.enter(&["economy"]);
        keys.within(
            "build_ticks",
            self.economy.build_ticks,
            0.0..=MAX_TICKS as f64,
        );
        keys.within("refund", self.economy.refund, 0.0..=MAX_PERCENT);
        keys.within("sell_ticks", self.economy.sell_ticks, 0..=MAX_TICKS);
    }

    /// A pack names its own armour classes, so one that matches nothing is only suspect, and only
    /// when it is a slip of the finger from one that does.
    fn check_armor(&self, keys: &mut Keys) {
        let worn: BTreeSet<&String> = self.units.values().map(|unit| &unit.armor).collect();
        let rated: BTreeSet<&String> = self
            .warheads
            .values()
            .flat_map(|it| it.versus.keys())
            .collect();
        for (id, unit) in self
            .units
            .iter()
            .filter(|(_, unit)| !rated.contains(&unit.armor))
        {
            let message = format!("no warhead names the armour class `{}`", unit.armor);
            if let Some(warning) = slip(&unit.armor, rated.iter().copied(), message) {
                keys.enter(&["units", id]);
                keys.blame("armor", warning);
            }
        }
        for (id, warhead) in &self.warheads {
            let unrated = worn
                .iter()
                .copied()
                .filter(|armor| !warhead.versus.contains_key(*armor));
            for armor in warhead.versus.keys().filter(|armor| !worn.contains(armor)) {
                let message = format!("no unit has the armour class `{armor}`");
                if let Some(warning) = slip(armor, unrated.clone(), message) {
                    keys.enter(&["warheads", id, "versus"]);
                    keys.blame(armor, warning);
                }
            }
            let is_known = |armor: &&String| worn.contains(armor) || rated.contains(armor);
            for armor in warhead.engage.keys().filter(|armor| !is_known(armor)) {
                keys.enter(&["warheads", id, "engage"]);
                let known = worn.union(&rated).copied();
                keys.blame(armor, Diagnostic::unknown("armour class", armor, known));
            }
        }
    }
}

/// A warning, if the name is one letter away from another. `special_1` is no slip for `special_2`.
fn slip<'a>(
    name: &str,
    mut others: impl Iterator<Item = &'a String>,
    message: String,
) -> Option<Diagnostic> {
    const LENGTHS: std::ops::Range<usize> = 4..64;
    let stem = |name: &str| {
        name.trim_end_matches(|it: char| it.is_ascii_digit())
            .to_owned()
    };
    let near = others.find(|other| {
        LENGTHS.contains(&name.len())
            && strsim::osa_distance(name, other) == 1
            && stem(name) != stem(other)
    })?;
    Some(Diagnostic::warning(message).help(format!("did you mean `{near}`?")))
}

impl WarheadData {
    fn check(&self, keys: &mut Keys) {
        for (armor, percent) in &self.versus {
            keys.within(
                &format!("versus.{armor}"),
                *percent,
                -MAX_PERCENT..=MAX_PERCENT,
            );
        }
        keys.within("splash", self.splash, 0.0..=MAX_CELLS);
        keys.within("falloff_step", self.falloff_step, 1.0 / 256.0..=MAX_CELLS);
        keys.within("edge_percent", self.edge_percent, 0.0..=MAX_PERCENT);
    }
}

impl WeaponData {
    fn check(&self, keys: &mut Keys, known: &Known) {
        keys.within("damage", self.damage, -MAX_FIGURE..=MAX_FIGURE);
        keys.within("rof", self.rof, 1..=MAX_TICKS);
        keys.within("range", self.range, 0.0..=MAX_CELLS);
        keys.within("burst", self.burst, 1..=MAX_BURST);
        keys.within("burst_gap", self.burst_gap, 0..=MAX_TICKS);
        keys.within("projectile_speed", self.projectile_speed, 0.05..=MAX_SPEED);
        keys.require(
            "arcing",
            !self.arcing || self.projectile_speed.is_some(),
            "`arcing` needs a `projectile_speed`",
        );
        keys.names("warhead", "warhead", &self.warhead, &known.warheads);
        keys.names("only", CLASS, &self.only, &known.classes);
        keys.names("except", CLASS, &self.except, &known.classes);
    }
}

impl UnitData {
    fn check_figures(&self, keys: &mut Keys) {
        keys.within("hp", self.hp, 1..=MAX_FIGURE);
        keys.within("cost", self.cost, -MAX_FIGURE - 1..=MAX_FIGURE);
        keys.within("speed", self.speed, 0.0..=MAX_SPEED);
        keys.within("sight", self.sight, 0.0..=MAX_CELLS);
        keys.within("radius", self.radius, 0.0..=MAX_RADIUS);
        keys.within("burst", self.burst, 1..=MAX_BURST);
        keys.within("burst_gap", self.burst_gap, 0..=MAX_TICKS);
        keys.within("ammo", self.ammo, 0..=MAX_FIGURE);
        keys.within("reload", self.reload, 1..=MAX_TICKS);
        keys.within("rearm", self.rearm, 1..=MAX_TICKS);
        keys.within("c4", self.c4, 0..=MAX_TICKS);
        keys.within("capacity", self.capacity, 0..=MAX_FIGURE);
        keys.within("gather_rate", self.gather_rate, 0.0..=MAX_FIGURE as f64);
        let blast = self.death_blast.as_ref().map(|blast| blast.damage);
        keys.within("death_blast.damage", blast, 0..=MAX_FIGURE);
        keys.require(
            "crew",
            self.crew.len() <= MAX_CREW,
            format_args!("a `crew` has at most {MAX_CREW} members"),
        );
        for (key, is_set) in [
            ("refinery", self.refinery),
            ("produces", !self.produces.is_empty()),
        ] {
            keys.require(
                key,
                !is_set || self.kind == Kind::Structure,
                format_args!("`{key}` is only for structures"),
            );
        }
    }

    fn check_names(&self, keys: &mut Keys, known: &Known) {
        keys.names("primary", "weapon", &self.primary, &known.weapons);
        keys.names("secondary", "weapon", &self.secondary, &known.weapons);
        keys.names("mine", "weapon", &self.mine, &known.weapons);
        for (place, loadout) in self.loadouts.iter().enumerate() {
            let weapons = loadout.primary.iter().chain(&loadout.secondary);
            keys.names(
                &format!("loadouts.{place}"),
                "weapon",
                weapons,
                &known.weapons,
            );
        }
        let warhead = self.death_blast.iter().flat_map(|blast| &blast.warhead);
        keys.names("death_blast.warhead", "warhead", warhead, &known.warheads);
        keys.names("crew", "unit type", &self.crew, &known.types);
        keys.names("docks", CLASS, &self.docks, &known.classes);
        keys.names("carries", CLASS, &self.carries, &known.classes);
        keys.names("produces", CLASS, &self.produces, &known.classes);
        let needed = self
            .prerequisites
            .iter()
            .flat_map(|either| either.split('/').map(str::trim));
        keys.names("prerequisites", CLASS, needed, &known.classes);
    }
}
