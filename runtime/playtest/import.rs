//! Turns the rules.ini of a Westwood game into a pack.
//!
//! [`ini`] reads the files. [`roster`] decides which sections are unit types, weapons and warheads,
//! and gives each its id. The other modules each write one part of the pack from those two. Nothing
//! in a file stops an import once it is known to be a rules.ini: each oddity becomes a note.
//!
//! Nothing here uses the arena or the library, so that `.ci/fuzz` can build it without Lua.

mod abilities;
mod armor;
mod blasts;
mod catalog;
mod economy;
mod game;
mod ini;
mod lua;
mod notes;
mod owners;
mod production;
mod projectiles;
mod red_alert;
mod report;
mod roster;
mod scenario;
mod sheet;
mod units;
mod veterancy;
mod warheads;
mod weapons;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::abilities::Abilities;
use self::armor::Armors;
pub use self::game::Game;
use self::ini::{Field, Ini, View};
use self::production::Production;
pub use self::report::Report;
use self::roster::Roster;
use self::sheet::{Row, Sheet};
use self::veterancy::Veterancy;

/// The arena's greatest hit points, damage and credits, which are the games' too.
const MAX_WHOLE: i64 = i32::MAX as i64;
/// The arena's longest time.
const MAX_TICKS: i64 = 100_000_000;
/// The arena's longest distance.
const MAX_CELLS: f64 = 1024.0;
const TICKS_PER_SECOND: f64 = 15.0;
const TICKS_PER_MINUTE: f64 = 60.0 * TICKS_PER_SECOND;
const LEPTONS_PER_CELL: f64 = 256.0;

/// A pack's files: the text of each, by its path.
pub type Files = BTreeMap<String, String>;

/// What every part of the pack is written from.
struct Rules<'a> {
    ini: &'a Ini,
    game: Game,
    roster: Roster<'a>,
}

impl<'a> Rules<'a> {
    /// Whether a type's flag is on, by its key or because Red Alert has it built in.
    fn type_is(&self, id: &str, view: &View, flag: &'static str) -> bool {
        let is_built_in = || self.game == Game::Ra && red_alert::implies(id, flag);
        view.flag(flag).unwrap_or_else(is_built_in)
    }

    /// A key that moved from `[General]` to another section after Red Alert.
    fn moved_figure(&self, section: &'static str, key: &'static str) -> Option<Field<'a>> {
        let later = self.ini.named(section).get(key);
        later.or_else(|| self.ini.named("General").get(key))
    }

    fn combat_figure(&self, key: &'static str) -> Option<Field<'a>> {
        self.moved_figure("CombatDamage", key)
    }

    /// A default that the source of the first two games gives.
    fn early_default<T>(&self, value: T) -> Option<T> {
        (self.game < Game::Ra2).then_some(value)
    }

    /// A default of the skirmish lobby.
    fn lobby_figure(&self, key: &'static str) -> Option<Field<'a>> {
        let later = self.ini.named("MultiplayerDialogSettings").get(key);
        later.or_else(|| self.ini.named("MultiplayerDefaults").get(key))
    }
}

/// Imports `paths`, later over earlier, as the pack `name`. The game is worked out unless given.
pub fn import(
    paths: &[PathBuf],
    name: &str,
    game: Option<Game>,
) -> anyhow::Result<(Files, Report)> {
    let ini = Ini::read(paths)?;
    let game = game.unwrap_or_else(|| Game::detect(&ini));
    let roster = Roster::find(&ini, game)?;
    let rules = Rules {
        ini: &ini,
        game,
        roster,
    };

    let mut files = Files::new();
    let armors = Armors::read(&rules);
    let warheads = warheads::write(&rules, &armors, &mut files);
    let weapons = weapons::write(&rules, &warheads, &mut files);
    let production = Production::read(&rules);
    let veterancy = Veterancy::read(&rules);
    let mut abilities = Abilities::read(&rules, &weapons);
    let units = units::write(
        &rules,
        &weapons,
        &production,
        &veterancy,
        &mut abilities,
        &mut files,
    );
    let autocast = abilities.write(&units, &mut files);
    economy::write(&rules, &production, &mut files);
    veterancy.write(&units, &mut files);
    let armies = scenario::write(
        &rules,
        &units,
        &production,
        &veterancy,
        autocast,
        &mut files,
    );
    files.insert("mod.toml".into(), manifest(&rules, name));

    ini.audit();
    let report = Report::new(name, &rules, &armors, &veterancy, armies);
    Ok((files, report))
}

/// A folder's name, with a hyphen for each run of characters that a pack's name cannot have.
pub fn pack_name(folder: &str) -> String {
    let words = folder.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '-');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    words.join("-").trim_start_matches('-').to_owned()
}

fn manifest(rules: &Rules, name: &str) -> String {
    let named: Vec<_> = rules.ini.named_files().map(sheet::file_name).collect();
    let (game, named) = (rules.game.title(), named.join(", "));
    let description = format!("{game} rules, imported from {named}");
    let mut top = Row::default();
    top.set("name", name).set("version", "1.0.0").set("api", 1);
    top.set("description", description);
    Sheet::starting_with(top).text("")
}

/// The games' speeds run from 0 to 100, which is 255 leptons a tick.
fn leptons_per_tick(speed: i64) -> f64 {
    (speed.min(100) * 256 / 100).min(255) as f64
}
