//! The packs of one game, resolved and in load order.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::Xxh3;

use super::files::Role;
use super::{Data, Finder, Pack, data};
use crate::packs::error::{Diagnostic, Error, Location};

/// Some packs and all that they depend on, in load order. `std` is always among them.
#[derive(Clone, Debug)]
pub struct Packs {
    packs: Vec<Pack>,
    /// Each pack's place in the order, by its key.
    places: FxHashMap<String, usize>,
    /// By full name: each module's pack and path.
    modules: OnceLock<BTreeMap<String, (usize, String)>>,
    warnings: OnceLock<Vec<Diagnostic>>,
}

/// A file that differs between two loads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileChange {
    /// It is new.
    Added(Location),
    /// Its text is different.
    Changed(Location),
    /// It is gone.
    Removed(Location),
}

impl FileChange {
    /// The file.
    pub fn file(&self) -> &Location {
        let (Self::Added(file) | Self::Changed(file) | Self::Removed(file)) = self;
        file
    }
}

impl fmt::Display for FileChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Added(file) => write!(f, "added {file}"),
            Self::Changed(file) if file.file == super::GAME => {
                write!(
                    f,
                    "changed {file}, which a running game does not read again"
                )
            }
            Self::Changed(file) => write!(f, "changed {file}"),
            Self::Removed(file) => write!(f, "removed {file}"),
        }
    }
}

impl Packs {
    /// Loads the packs at these paths and all that they need. See [`Finder`] to look further.
    pub fn load(packs: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Finder::default().load(packs)
    }

    /// Like [`load`](Self::load), for packs that have been read already.
    pub fn resolve(packs: impl IntoIterator<Item = Pack>) -> Result<Self, Error> {
        Finder::default().resolve(packs)
    }

    pub(super) fn new(packs: Vec<Pack>) -> Self {
        Self {
            places: packs.iter().map(Pack::key).zip(0..).collect(),
            packs,
            modules: OnceLock::new(),
            warnings: OnceLock::new(),
        }
    }

    /// The packs, in load order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Pack> + ExactSizeIterator + Clone {
        self.packs.iter()
    }

    /// The pack of this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&Pack> {
        Some(&self.packs[self.place(name)?])
    }

    /// Where that pack comes in the load order.
    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        let place = self.places.get(name);
        (place.or_else(|| self.places.get(&name.to_lowercase()))).copied()
    }

    /// Whether `pack` is the one of that name, or depends on it.
    pub(crate) fn sees(&self, pack: &Pack, other: &str) -> bool {
        let (needed, place) = (pack.dependencies(), self.place(other));
        pack.name() == other
            || needed
                .binary_search_by_key(&place, |it| self.place(it))
                .is_ok()
    }

    /// What looks wrong but does not stop a load: text that is not UTF-8, and data keys that are
    /// set twice by one pack, or by two of which neither depends on the other.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.warnings.get_or_init(|| {
            let reading = self.iter().flat_map(|pack| &pack.content.warnings);
            let merging = data::merge(self)
                .map(|(_, warnings)| warnings)
                .unwrap_or_default();
            reading
                .map(|it| self.quote(it.clone()))
                .chain(merging)
                .collect()
        })
    }

    /// Warnings for scripts and data that the packs asked for keep where they are never read.
    /// This looks through their whole folders.
    pub fn lints(&self) -> Vec<Diagnostic> {
        self.iter()
            .filter(|pack| pack.is_root())
            .flat_map(Pack::misplaced)
            .collect()
    }

    /// Every `data/*.toml`, merged in load order: a later pack changes single keys of a table, and
    /// replaces any other value whole.
    ///
    /// The ids of entries (`tank` in `[units.TANK]`) and the keys of tables inside an entry are put
    /// in lower case, except under `props`.
    pub fn data(&self) -> Result<Data, Error> {
        data::merge(self).map(|(data, _)| data)
    }

    /// A hash of all that decides a game: manifests, scripts, modules and data.
    ///
    /// Tests, scenarios, encodings, line ends, and where and how a pack is stored do not count.
    pub fn fingerprint(&self) -> u64 {
        Self::fingerprint_of(&self.packs)
    }

    pub(crate) fn fingerprint_of(packs: &[Pack]) -> u64 {
        let mut hasher = Xxh3::new();
        for pack in packs {
            // A manifest counts by its meaning, because shipping a pack drops its `path`s.
            let manifest = pack.manifest().meaning();
            let files = pack.rules().flat_map(|(path, text)| [path, text]);
            for piece in [manifest.as_str()].into_iter().chain(files) {
                hasher.update(&(piece.len() as u64).to_le_bytes());
                hasher.update(piece.as_bytes());
            }
        }
        hasher.digest()
    }

    /// The files that were added, changed or removed since `older`, sorted by pack and path.
    pub fn changes(&self, older: &Self) -> Vec<FileChange> {
        let (new, old) = (self.texts(), older.texts());
        let files: BTreeSet<_> = new.keys().chain(old.keys()).collect();
        let change = |file: &(&str, &str)| {
            let location = Location::new(file.0, file.1, None);
            match (old.get(file), new.get(file)) {
                (None, _) => Some(FileChange::Added(location)),
                (_, None) => Some(FileChange::Removed(location)),
                (old, new) => (old != new).then_some(FileChange::Changed(location)),
            }
        };
        files.into_iter().filter_map(change).collect()
    }

    /// These packs with one file as `other` has it, or lacks it: for taking back part of an edit.
    ///
    /// A manifest stays as it is, and so does a pack that only one of the two has.
    #[must_use]
    pub fn with_file_of(&self, other: &Self, file: &Location) -> Self {
        let mut packs = self.packs.clone();
        let own = packs.iter_mut().find(|it| it.name() == file.pack);
        if let Some((own, theirs)) = own.zip(other.get(&file.pack))
            && file.file != super::MANIFEST
        {
            let texts = &mut Arc::make_mut(&mut own.content).texts;
            texts.remove(&file.file);
            let text = theirs.content.texts.get(&file.file);
            texts.extend(text.map(|text| (file.file.clone(), text.clone())));
        }
        Self::new(packs)
    }

    fn texts(&self) -> BTreeMap<(&str, &str), Option<&str>> {
        self.iter()
            .flat_map(|pack| {
                pack.files()
                    .map(move |path| ((pack.name(), path), pack.text(path)))
            })
            .collect()
    }

    /// Gives `diagnostic` the text of the line that it points at, if it has none.
    pub fn quote(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let line =
            |at: &Location| (self.get(&at.pack)?.content.texts.get(&at.file)?).line(at.line?);
        if diagnostic.source_line.is_none() {
            diagnostic.source_line = diagnostic.location.as_deref().and_then(line);
        }
        diagnostic
    }

    fn modules(&self) -> &BTreeMap<String, (usize, String)> {
        self.modules.get_or_init(|| {
            let mut modules = BTreeMap::new();
            for (place, pack) in self.iter().enumerate() {
                for path in pack.files_for(Role::Module) {
                    let short = path.strip_suffix(".lua").unwrap_or(path).replace('/', ".");
                    let full = format!("{}.{short}", pack.name());
                    modules.entry(full).or_insert((place, path.to_owned()));
                }
            }
            modules
        })
    }

    /// The pack and path that `require(name)` means in a script of `from`.
    ///
    /// Letter case must match, as on the strictest system.
    pub fn module(&self, from: &Pack, name: &str) -> Result<(&Pack, String), Diagnostic> {
        let name: &str = &name.nfc().collect::<String>();
        let (modules, own) = (self.modules(), format!("{}.", from.name()));
        let meanings = [modules.get(name), modules.get(&format!("{own}{name}"))];
        if let Some((place, path)) = meanings.into_iter().flatten().min() {
            let pack = &self.packs[*place];
            return match self.sees(from, pack.name()) {
                true => Ok((pack, path.clone())),
                false => Err(not_a_dependency(name, from, pack)),
            };
        }
        let visible = (modules.iter()).filter(|it| self.sees(from, self.packs[it.1.0].name()));
        let known = visible.map(|(full, _)| full.strip_prefix(&own).unwrap_or(full));
        let error = Diagnostic::unknown("module", name, known);
        let paths = (!name.is_ascii()).then(|| from.files_for(Role::Module));
        let foreign = paths.into_iter().flatten().filter(|it| !it.is_ascii());
        let foreign = Vec::from_iter(foreign.take(10));
        Err(match error.help {
            _ if !foreign.is_empty() => error.help(format!(
                "the pack has `{}`; a name that looks garbled was zipped in a legacy code page, so zip the folder with `brevet pack`",
                foreign.join("`, `")
            )),
            Some(_) => error,
            None => error.help("`require(\"lib.name\")` loads the pack's `lib/name.lua`"),
        })
    }
}

fn not_a_dependency(module: &str, from: &Pack, owner: &Pack) -> Diagnostic {
    let (from, owner) = (from.name(), owner.name());
    Diagnostic::error(format!(
        "module `{module}` is in `{owner}`, which `{from}` does not depend on"
    ))
    .help(format!("add `{owner}` to `[dependencies]` in `mod.toml`"))
}
