//! What an import took, left out and found odd: all of it as JSON, or a short summary.

use std::collections::BTreeMap;

use serde::Serialize;

use super::armor::Armors;
use super::catalog::{Catalog, Item};
use super::ini::Source;
use super::notes::{Note, Place, Topic};
use super::roster::{Kind, List};
use super::scenario::ArmySummary;
use super::veterancy::Veterancy;
use super::{Game, Rules};

const VERSION: u32 = 1;
/// Notes of each topic that the summary shows.
const SHOWN_WARNINGS: usize = 3;
const SHOWN_LEFT_OUT: usize = 1;
/// The sections whose keys apply to the whole game.
const SETTINGS: [&str; 6] = [
    "General",
    "AudioVisual",
    "AI",
    "CombatDamage",
    "MultiplayerDefaults",
    "MultiplayerDialogSettings",
];

#[derive(Serialize)]
pub struct Report {
    version: u32,
    pack: String,
    game: Game,
    veterancy: VeterancyKind,
    sources: Vec<Source>,
    types: Vec<Taken>,
    weapons: Vec<Taken>,
    warheads: Vec<Taken>,
    armor_classes: Vec<String>,
    settings: Vec<Setting>,
    lists: Vec<List>,
    armies: Vec<ArmySummary>,
    warnings: Vec<Note>,
    left_out: Vec<Note>,
    totals: BTreeMap<Topic, usize>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum VeterancyKind {
    Ra,
    FinalBlow,
}

#[derive(Serialize)]
struct Taken {
    id: String,
    section: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(flatten)]
    place: Place,
}

impl Taken {
    fn new(item: &Item, kind: Option<Kind>) -> Self {
        Self {
            id: item.id.clone(),
            section: item.section.name.clone(),
            kind,
            place: item.section.place.clone(),
        }
    }

    fn all(catalog: &Catalog) -> Vec<Self> {
        catalog.items.iter().map(|it| Self::new(it, None)).collect()
    }
}

#[derive(Serialize)]
struct Setting {
    section: &'static str,
    key: String,
    value: String,
    #[serde(flatten)]
    place: Place,
}

fn settings(rules: &Rules) -> Vec<Setting> {
    let sections = SETTINGS
        .into_iter()
        .filter_map(|name| Some((name, rules.ini.candidates(name).next()?)));
    let settings = sections.flat_map(|(name, section)| {
        section.taken().map(move |(key, value, place)| Setting {
            section: name,
            key: key.to_owned(),
            value: value.to_owned(),
            place: place.clone(),
        })
    });
    settings.collect()
}

impl Report {
    pub(super) fn new(
        pack: &str,
        rules: &Rules,
        armors: &Armors,
        veterancy: &Veterancy,
        armies: Vec<ArmySummary>,
    ) -> Self {
        let roster = &rules.roster;
        let types = roster.types.items.iter().zip(&roster.kinds);
        let (notes, totals) = rules.ini.notes.take();
        let (left_out, warnings) = notes.into_iter().partition(|it| it.topic.is_left_out());
        Self {
            version: VERSION,
            pack: pack.to_owned(),
            game: rules.game,
            veterancy: match veterancy {
                Veterancy::RedAlert => VeterancyKind::Ra,
                Veterancy::FinalBlow(_) => VeterancyKind::FinalBlow,
            },
            sources: rules.ini.sources.clone(),
            types: types
                .map(|(item, &kind)| Taken::new(item, Some(kind)))
                .collect(),
            weapons: Taken::all(&roster.weapons),
            warheads: Taken::all(&roster.warheads),
            armor_classes: armors.ids().map(str::to_owned).collect(),
            settings: settings(rules),
            lists: roster.lists.clone(),
            armies,
            warnings,
            left_out,
            totals,
        }
    }

    /// What was taken and left out, in short. Like [`Self::doubts`] it quotes the file as it is, so
    /// escape each line for a terminal.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = self.taken();
        lines.extend(self.digest("Left out", &self.left_out, SHOWN_LEFT_OUT));
        lines
    }

    /// What looked wrong, in short.
    pub fn doubts(&self) -> Vec<String> {
        self.digest("Looked wrong", &self.warnings, SHOWN_WARNINGS)
    }

    fn taken(&self) -> Vec<String> {
        let mut kinds = BTreeMap::new();
        for kind in self.types.iter().filter_map(|it| it.kind) {
            *kinds.entry(kind).or_insert(0) += 1;
        }
        let kinds = kinds
            .into_iter()
            .map(|(kind, count)| counted(count, kind.name(), kind.plural()));
        let armies = self.armies.iter().map(|it| {
            format!(
                "{} has {} worth {}",
                it.house,
                counted(it.types, "type", "types"),
                it.cost
            )
        });
        let veterancy = match self
            .settings
            .iter()
            .find(|it| it.key.starts_with("Veteran"))
        {
            Some(first) => format!("the file's own veterancy, by final blow ({})", first.place),
            None if self.veterancy == VeterancyKind::Ra => {
                "the veterancy of `ra`, as the file has none".to_owned()
            }
            None => {
                "veterancy by final blow, with default figures, as the file has none".to_owned()
            }
        };
        vec![
            format!(
                "Took, as {} rules, from {}:",
                self.game.title(),
                counted(self.sources.len(), "file", "files")
            ),
            format!(
                "  {}: {}",
                counted(self.types.len(), "type", "types"),
                join(kinds)
            ),
            format!(
                "  {}, {}, {} armour classes, {}",
                counted(self.weapons.len(), "weapon", "weapons"),
                counted(self.warheads.len(), "warhead", "warheads"),
                self.armor_classes.len(),
                counted(self.settings.len(), "general setting", "general settings"),
            ),
            format!("  {veterancy}"),
            format!("  a default battle: {}", join(armies)),
        ]
    }

    /// The first few notes of each topic. A short list is shown whole.
    fn digest(&self, heading: &str, notes: &[Note], shown: usize) -> Vec<String> {
        const SHORT_LIST: usize = 16;
        let shown = if notes.len() <= SHORT_LIST {
            SHORT_LIST
        } else {
            shown
        };
        let mut lines = Vec::new();
        for notes in notes.chunk_by(|a, b| a.topic == b.topic) {
            let (topic, total) = (notes[0].topic, self.totals[&notes[0].topic]);
            lines.push(match total > shown {
                true => format!("  {} ({shown} of {total})", topic.heading()),
                false => format!("  {}", topic.heading()),
            });
            lines.extend(
                notes
                    .iter()
                    .take(shown)
                    .map(|it| format!("    {}: {}", it.place, it.message)),
            );
        }
        if !lines.is_empty() {
            let hint = if notes.len() > SHORT_LIST {
                " (`--json` lists all)"
            } else {
                ""
            };
            lines.insert(0, format!("{heading}{hint}:"));
        }
        lines
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn join(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
