//! A game as data: all that it takes to compile a pack for it, which is what `game.toml` holds.

mod types;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::core::catalogue::Catalogue;
use crate::core::vocabulary::{EntryKind, SECTIONS, Vocabulary};
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::{Table, Value};
use crate::packs::{Data, GAME, Packs};

const FORMAT: i64 = 1;
const HEADING: &str = "# What this game offers to its mods. Brevet's commands read it.\n";

/// What a game offers to its mods. With its `game.toml`, the `brevet` command can start, check and
/// ship packs for a game that it has never seen.
///
/// ```
/// let mut words = brevet::Vocabulary::new(10);
/// words.query("unit.hp")?;
/// let mut game = brevet::Description::new("convoy", words);
/// game.type_table = Some("units".into());
/// assert!(game.to_toml().contains(r#"uses = ["unit.hp"]"#));
/// # Ok::<(), brevet::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// What tells it from other games: letters, digits, `-` and `_`.
    pub name: String,
    /// Its words.
    pub vocabulary: Vocabulary,
    /// The types, factions, causes and data that it has under any packs.
    pub catalogue: Catalogue,
    /// The table of the packs' data that holds more types, such as `units`.
    pub type_table: Option<String>,
}

/// The file's keys.
#[derive(Serialize, Deserialize)]
struct Keys {
    format: i64,
    name: String,
    ticks_per_second: u32,
    #[serde(default)]
    uses: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    factions: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    causes: Vec<String>,
    type_table: Option<String>,
    /// The events of which the game passes only some fields.
    #[serde(default, skip_serializing_if = "toml::Table::is_empty")]
    passes: toml::Table,
    #[serde(default, skip_serializing_if = "toml::Table::is_empty")]
    types: toml::Table,
    #[serde(default, skip_serializing_if = "toml::Table::is_empty")]
    data: toml::Table,
    fields: Option<toml::Table>,
    queries: Option<toml::Table>,
    commands: Option<toml::Table>,
    stats: Option<toml::Table>,
    statuses: Option<toml::Table>,
    events: Option<toml::Table>,
}

impl Description {
    /// A game with these words, and as yet no types.
    pub fn new(name: &str, vocabulary: Vocabulary) -> Self {
        Self {
            name: name.to_owned(),
            vocabulary,
            catalogue: Catalogue::default(),
            type_table: None,
        }
    }

    /// The text of its `game.toml`.
    pub fn to_toml(&self) -> String {
        let (mut words, catalogue) = (self.vocabulary.export(), &self.catalogue);
        let types = catalogue.types.iter();
        let keys = Keys {
            format: FORMAT,
            name: self.name.clone(),
            ticks_per_second: self.vocabulary.ticks_per_second(),
            uses: words.uses,
            factions: catalogue.factions.clone(),
            causes: catalogue.causes.clone(),
            type_table: self.type_table.clone(),
            passes: words.passes,
            types: (types.map(|it| (it.id.clone(), types::write(it).into()))).collect(),
            data: match types::plain(&catalogue.data) {
                Some(toml::Value::Table(data)) => data,
                _ => toml::Table::new(),
            },
            fields: words.own.remove("fields"),
            queries: words.own.remove("queries"),
            commands: words.own.remove("commands"),
            stats: words.own.remove("stats"),
            statuses: words.own.remove("statuses"),
            events: words.own.remove("events"),
        };
        let file = toml::to_string(&keys).expect("it is plain data");
        format!("{HEADING}{file}")
    }

    /// Reads a `game.toml`.
    ///
    /// # Errors
    /// [`Error::Pack`] with the line of each problem, or [`Error::Io`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::decode(&Data::read(path)?)
    }

    /// The same from its text, for a game that has the file built in.
    ///
    /// # Errors
    /// [`Error::Pack`] with the line of each problem.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::decode(&Data::parse("", GAME, text)?)
    }

    /// The game that packs are for, if one of them has a `game.toml`. The last to have one decides.
    ///
    /// # Errors
    /// [`Error::Pack`] if one is at fault, or two are of different games.
    pub fn of(packs: &Packs) -> Result<Option<Self>, Error> {
        let mut found: Option<(&str, Self)> = None;
        for pack in packs.iter().filter(|pack| pack.text(GAME).is_some()) {
            let file = pack.data(GAME)?;
            let game = Self::decode(&file)?;
            if let Some((other, theirs)) = found.filter(|(_, it)| it.name != game.name) {
                let (own, theirs) = (&game.name, theirs.name);
                let message = format!("this pack is for `{own}`, but `{other}` is for `{theirs}`");
                return Err(file.blame(&["name"], Diagnostic::error(message)).into());
            }
            found = Some((pack.name(), game));
        }
        Ok(found.map(|(_, game)| game))
    }

    pub(crate) fn decode(file: &Data) -> Result<Self, Error> {
        check_format(file)?;
        let keys: Keys = file.decode()?;
        let is_plain = |it: char| it.is_alphanumeric() || "-_".contains(it);
        let mut problems = Vec::new();
        if keys.name.is_empty() || !keys.name.chars().all(is_plain) {
            let problem = Diagnostic::error("a game's name is letters, digits, `-` and `_`");
            problems.push(file.blame(&["name"], problem));
        }
        if keys.ticks_per_second == 0 {
            let problem = Diagnostic::error("`ticks_per_second` must be at least 1");
            let problem = problem.help("in a turn-based game, let a turn be a second");
            problems.push(file.blame(&["ticks_per_second"], problem));
        }
        let vocabulary = read_words(file, &keys, &mut problems);
        let catalogue = Catalogue {
            types: types::read_own(file, &mut problems),
            data: file.get("data").map(Data::to_value).into(),
            factions: keys.factions.iter().map(|it| it.to_lowercase()).collect(),
            causes: keys.causes,
        };
        if !problems.is_empty() {
            return Err(Error::Pack(problems));
        }
        Ok(Self {
            name: keys.name,
            vocabulary,
            catalogue,
            type_table: keys.type_table,
        })
    }

    /// A key or a word in which another description of this game differs from it.
    #[cfg(feature = "tools")]
    pub(crate) fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        use std::collections::BTreeSet;

        let rate = |game: &Self| game.vocabulary.ticks_per_second();
        let factions = |game: &Self| {
            BTreeSet::from_iter(game.catalogue.factions.iter().map(|it| it.to_lowercase()))
        };
        let types = |game: &Self| {
            BTreeSet::from_iter(game.catalogue.types.iter().map(|it| it.id.to_lowercase()))
        };
        let keys = [
            ("ticks_per_second", rate(self) != rate(other)),
            ("type_table", self.type_table != other.type_table),
            ("factions", factions(self) != factions(other)),
            ("types", types(self) != types(other)),
        ];
        let key = keys.into_iter().find(|it| it.1).map(|it| it.0);
        key.or_else(|| self.vocabulary.difference(&other.vocabulary))
    }

    /// Its catalogue under these packs: their data over its own, and the types of its
    /// [`type_table`](Self::type_table), of which it reads `name`, `kind`, `cost`, `max_hp` or `hp`,
    /// `armor`, `tags` and `props`.
    ///
    /// # Errors
    /// [`Error::Pack`] if the data does not parse, or one of those keys has a value of another type.
    pub fn catalogue_under(&self, packs: &Packs) -> Result<Catalogue, Error> {
        match self.rough_catalogue(&packs.data()?) {
            (catalogue, problems) if problems.is_empty() => Ok(catalogue),
            (_, problems) => Err(Error::Pack(problems)),
        }
    }

    /// As much of a catalogue as can be made of this data, and what is wrong with the rest.
    pub(crate) fn rough_catalogue(&self, data: &Data) -> (Catalogue, Vec<Diagnostic>) {
        let (mut catalogue, mut problems) = (self.catalogue.clone(), Vec::new());
        let table = self.type_table.as_ref().and_then(|name| data.get(name));
        let ids = catalogue.types.iter().map(|it| it.id.to_lowercase());
        let mut places = std::collections::BTreeMap::from_iter(ids.zip(0..));
        for (id, entry) in table.into_iter().flat_map(Data::entries) {
            let place = *places.entry(id.to_lowercase()).or_insert_with(|| {
                catalogue.types.push(types::blank(id));
                catalogue.types.len() - 1
            });
            types::amend(&mut catalogue.types[place], entry, &mut problems);
        }
        catalogue.data = laid_over(&catalogue.data, data.to_value());
        (catalogue, problems)
    }
}

fn check_format(file: &Data) -> Result<(), Diagnostic> {
    let problem = match file.get("format").and_then(|it| it.to_value().as_number()) {
        Some(format) if format == FORMAT as f64 => return Ok(()),
        Some(format) if format > FORMAT as f64 => Diagnostic::error(format!(
            "this file has format {format}, and this version of Brevet reads format {FORMAT}"
        ))
        .help("upgrade Brevet"),
        _ => Diagnostic::error(format!("a `{GAME}` must have `format = {FORMAT}`"))
            .help("export it from the game again, or mend that line"),
    };
    Err(file.blame(&["format"], problem))
}

/// The standard words that the file `uses`, and all that it declares.
fn read_words(file: &Data, keys: &Keys, problems: &mut Vec<Diagnostic>) -> Vocabulary {
    let mut words = Vocabulary::new(keys.ticks_per_second);
    let mut wanted = Vec::new();
    for (section, kind) in SECTIONS {
        for (name, declaration) in file.get(section).into_iter().flat_map(Data::entries) {
            // Not through a `Value`, which would sort the keys of `heard_by`.
            let text = declaration.decode::<toml::Value>().map(|declaration| {
                let section_table = toml::Table::from_iter([(name.to_owned(), declaration)]);
                toml::Table::from_iter([(section.to_owned(), section_table.into())]).to_string()
            });
            match text.and_then(|text| words.declare(&text)) {
                Ok(()) => wanted.push((Some(kind), name, declaration)),
                Err(error) => {
                    let message = error.to_string().trim().replace('\n', " ");
                    problems.push(declaration.blame(&[], Diagnostic::error(message)));
                }
            }
        }
    }
    let uses = file.get("uses").map_or(&[][..], Data::items);
    wanted.extend((keys.uses.iter().zip(uses)).map(|(name, at)| (None, name.as_str(), at)));
    let passes = |name: &str| file.get("passes")?.get(name);
    for (kind, name, place) in &wanted {
        let fields = passes(name).map(Data::decode::<Vec<&str>>).transpose();
        let offered = fields.map(|it| words.offer(*kind, name, it.as_deref()));
        match offered {
            Ok(Ok(())) => {}
            Ok(Err(problem)) => problems.push(passes(name).unwrap_or(place).blame(&[], problem)),
            Err(error) => problems.extend(types::problems_of(error)),
        }
    }
    for name in keys.passes.keys() {
        let known = || words.offered(EntryKind::Event).map(|it| &it.name);
        let is_wanted = || wanted.iter().any(|it| it.1 == name);
        // An event that is wanted is missing only for a fault that has been told.
        if !known().any(|it| it == name) && (problems.is_empty() || !is_wanted()) {
            let problem = Diagnostic::unknown("event", name, known());
            problems.push(file.blame(&["passes", name], problem));
        }
    }
    words
}

fn laid_over(under: &Value, over: Value) -> Value {
    let (Value::Table(under), Value::Table(entries)) = (under, &over) else {
        return over;
    };
    let mut merged: Table = under.clone();
    for (key, value) in entries.iter() {
        let value = laid_over(under.get(&key.to_string()), value.clone());
        merged.set(key.clone(), value);
    }
    merged.into()
}
