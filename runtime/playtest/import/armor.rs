//! Armour classes: the game's own, in the order of `Verses`, then those that the file adds.

use super::catalog::plain_id;
use super::ini::Field;
use super::notes::Topic;
use super::{Game, Rules};

/// Red Alert's and Tiberian Sun's.
pub const EARLY_CLASSES: [&str; 5] = ["none", "wood", "light", "heavy", "concrete"];
pub const LATE_CLASSES: [&str; 11] = [
    "none",
    "flak",
    "plate",
    "light",
    "medium",
    "heavy",
    "wood",
    "steel",
    "concrete",
    "special_1",
    "special_2",
];
/// Classes that a file may add, and those times its warheads, each of which has a figure for each.
const MAX_ADDED: usize = 400;
const MAX_ADDED_FIGURES: usize = 500_000;
/// The most that a warhead multiplies damage by.
pub const MAX_VERSUS: f64 = 10_000.0;

pub struct Armors {
    pub stock: &'static [&'static str],
    pub added: Vec<Added>,
    room: usize,
}

pub struct Added {
    pub id: String,
    /// The key with which a warhead gives its figure.
    pub key: String,
    pub default: Fallback,
}

/// A class's figure where a warhead gives none.
pub enum Fallback {
    /// That of the earlier class with this index.
    Like(usize),
    Fixed(f64),
}

impl Armors {
    pub fn read(rules: &Rules) -> Self {
        let mut armors = Self {
            stock: if rules.game < Game::Ra2 {
                &EARLY_CLASSES
            } else {
                &LATE_CLASSES
            },
            added: Vec::new(),
            room: MAX_ADDED.min(MAX_ADDED_FIGURES / rules.roster.warheads.items.len().max(1)),
        };
        for field in rules.ini.list("ArmorTypes") {
            let default = armors.fallback(field);
            armors.declare(field.key, default, field);
        }
        // The games read an unknown class as `none`. It keeps its name, and acts like that.
        for item in &rules.roster.types.items {
            let field = rules.ini.view(item.section).get("Armor");
            if let Some(field) = field.filter(|it| armors.position(it.text).is_none()) {
                let problem = format!(
                    "is no armour class of {}; it acts as `none`",
                    rules.game.title()
                );
                field.note_unknown(problem, armors.ids());
                armors.declare(field.text, Fallback::Like(0), field);
            }
        }
        armors
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let added = self.added.iter().map(|it| it.id.as_str());
        self.stock.iter().copied().chain(added)
    }

    fn position(&self, name: &str) -> Option<usize> {
        let id = plain_id(name);
        self.ids().position(|it| it == id)
    }

    fn fallback(&self, field: Field) -> Fallback {
        if let Some(index) = self.position(field.text) {
            return Fallback::Like(index);
        }
        if field
            .text
            .starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it))
        {
            return Fallback::Fixed(field.number(-MAX_VERSUS..=MAX_VERSUS));
        }
        field.note_unknown(
            "names no earlier armour class, so it takes 100%",
            self.ids(),
        );
        Fallback::Fixed(1.0)
    }

    fn declare(&mut self, name: &str, default: Fallback, field: Field) {
        let is_earlier = |index| !matches!(default, Fallback::Like(base) if base >= index);
        match self.position(name) {
            Some(index) if index >= self.stock.len() && is_earlier(index) => {
                self.added[index - self.stock.len()].default = default;
            }
            Some(_) => field.note(
                Topic::Repeat,
                "is an armour class already, and stays as it was",
            ),
            None if self.added.len() == self.room => {
                field.note(
                    Topic::Adjusted,
                    "is one armour class too many, and takes 100% of everything",
                );
            }
            None => self.added.push(Added {
                id: plain_id(name),
                key: format!("Versus.{name}"),
                default,
            }),
        }
    }
}
