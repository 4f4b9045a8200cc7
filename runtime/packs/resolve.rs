//! Finds every pack that the requested ones need.
//!
//! It goes in rounds. In each, all the packs in use ask for their dependencies, and each name goes
//! to the offer from the earliest [`Place`]. So no result depends on which pack asked first, and a
//! `path` to `std` in any one pack serves them all.

mod absent;
#[cfg(feature = "tools")]
pub(super) mod recall;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::manifest::{Requirement, check_name};
use super::shelf::{self, Shelf};
use super::{Finder, Pack, Packs, STD, bundled, folder, order, problems_of};
use crate::packs::error::{Diagnostic, Error};

/// Where a pack was found, in the order of looking.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Requested,
    Path,
    Bundled,
    Beside,
    Installed,
    BuiltIn,
    /// Beside the pack that wants it, under some other name. It comes last so that a stray backup
    /// of a pack never stands in for the real one.
    Renamed,
}

/// Of the packs that are missing, only so many get a guess at what was meant.
const MOST_GUESSES: usize = 100;

type Reading = Result<Pack, Vec<Diagnostic>>;

#[derive(Clone)]
struct Offer {
    place: Place,
    pack: Reading,
}

impl Offer {
    fn bundled(pack: &Pack) -> Self {
        Self {
            place: Place::Bundled,
            pack: Ok(pack.clone()),
        }
    }

    /// One of two bundles' copies of a pack must do for both, since their user can change neither.
    fn beats(&self, other: &Self, requested: &[Pack]) -> bool {
        match (self.place, other.place, &self.pack, &other.pack) {
            (Place::Bundled, Place::Bundled, Ok(own), Ok(theirs)) => {
                bundled::is_better(own, theirs, requested)
            }
            _ => self.place < other.place,
        }
    }
}

/// The packs in use, by key, each with the chain of names that leads to it from a requested one.
pub(super) type InUse = BTreeMap<String, (Pack, String)>;

pub(super) struct Resolver<'a> {
    finder: &'a Finder,
    readings: BTreeMap<PathBuf, Reading>,
    shelves: BTreeMap<PathBuf, Shelf>,
    /// By folder, then by the key in their manifests: where its packs are.
    renamed: BTreeMap<PathBuf, BTreeMap<String, Vec<PathBuf>>>,
    requested: Vec<Pack>,
    chosen: BTreeMap<String, Offer>,
    /// Each path at which a pack was read, or at which one would be if it appeared.
    pub trail: BTreeSet<PathBuf>,
    /// The paths as they were given, of which any link may come to lead elsewhere.
    pub spellings: BTreeSet<PathBuf>,
}

impl<'a> Resolver<'a> {
    pub fn new(finder: &'a Finder) -> Self {
        Self {
            finder,
            readings: BTreeMap::new(),
            shelves: BTreeMap::new(),
            renamed: BTreeMap::new(),
            requested: Vec::new(),
            chosen: BTreeMap::new(),
            trail: BTreeSet::new(),
            spellings: BTreeSet::new(),
        }
    }

    pub fn load(&mut self, requests: &[impl AsRef<Path>]) -> Result<Packs, Error> {
        let roots = self.roots(requests)?;
        self.resolve(roots)
    }

    /// Reads the requested packs themselves.
    pub fn roots(&mut self, requests: &[impl AsRef<Path>]) -> Result<Vec<Pack>, Error> {
        let (mut roots, mut problems, mut missing) = (Vec::new(), Vec::new(), None);
        for request in requests {
            match self.requested(request.as_ref()) {
                Some(Ok(pack)) => roots.push(pack.as_root(true)),
                Some(Err(errors)) => problems.extend(errors),
                None => missing = missing.or(Some(request.as_ref())),
            }
        }
        match missing {
            Some(request) => Err(Error::NotFound(Box::new(self.not_found(request)))),
            None if problems.is_empty() => Ok(roots),
            None => Err(Error::Pack(problems)),
        }
    }

    fn requested(&mut self, request: &Path) -> Option<Reading> {
        let is_manifest = request
            .file_name()
            .is_some_and(|it| it.eq_ignore_ascii_case(super::MANIFEST));
        let path = match request
            .parent()
            .filter(|_| is_manifest && request.is_file())
        {
            Some(parent) => Path::new(".").join(parent),
            None => request.to_owned(),
        };
        self.note(&path);
        // A folder that merely shares a pack's name does not hide the pack.
        let name = request.to_str().filter(|name| check_name(name).is_ok());
        let named = name.filter(|_| !folder::is_pack(&path));
        let offer = named.and_then(|name| self.in_stock(&name.to_lowercase(), None));
        let offer = offer.map(|offer| offer.pack);
        offer.or_else(|| (path.exists() && !is_loose_file(&path)).then(|| self.read(&path)))
    }

    /// Of `requested`, those that are not roots are loaded only if another pack needs them.
    pub fn resolve(&mut self, mut requested: Vec<Pack>) -> Result<Packs, Error> {
        requested.sort_by(|a, b| (a.is_root, a.path()).cmp(&(b.is_root, b.path())));
        self.requested.clone_from(&requested);
        for pack in requested {
            let offer = Offer {
                place: Place::Requested,
                pack: Ok(pack.clone()),
            };
            let earlier = self.chosen.insert(pack.key(), offer).map(|it| it.pack);
            if let Some(Ok(other)) = earlier {
                check_same(&other, &pack)?;
            }
        }
        loop {
            let in_use = self.in_use();
            let mut problems = Vec::new();
            let askers = Vec::from_iter(in_use.values().map(|it| it.0.clone()));
            match self.round(&askers, &mut problems) {
                Some(added) if added.is_empty() => return self.finish(in_use, problems),
                Some(added) => self.follow(added, in_use.into_keys().collect()),
                None => {}
            }
        }
    }

    /// Plays the rounds in which no choice is overturned. Only newcomers need ask in those.
    fn follow(&mut self, mut added: Vec<String>, mut have_asked: BTreeSet<String>) {
        while !added.is_empty() {
            let mut askers = Vec::new();
            while let Some(key) = added.pop() {
                if let Some(Offer { pack: Ok(pack), .. }) = self.chosen.get(&key)
                    && have_asked.insert(key)
                {
                    added.extend(required(pack).map(|it| it.key.clone()));
                    askers.push(pack.clone());
                }
            }
            askers.sort_by_cached_key(Pack::key);
            added = self.round(&askers, &mut Vec::new()).unwrap_or_default();
        }
    }

    fn in_use(&self) -> InUse {
        let roots = self
            .chosen
            .iter()
            .filter(|(_, it)| it.pack.as_ref().is_ok_and(Pack::is_root));
        let mut queue: VecDeque<_> = roots.map(|(key, _)| (key.clone(), String::new())).collect();
        queue.push_back((STD.to_owned(), String::new()));
        let mut in_use = InUse::new();
        while let Some((key, before)) = queue.pop_front() {
            if let Some(Offer { pack: Ok(pack), .. }) = self.chosen.get(&key)
                && !in_use.contains_key(&key)
            {
                let chain = before + pack.name();
                queue.extend(required(pack).map(|it| (it.key.clone(), format!("{chain} -> "))));
                in_use.insert(key, (pack.clone(), chain));
            }
        }
        in_use
    }

    /// The keys that have their first choice, or `None` if an earlier choice changed. One only ever
    /// moves to an offer that beats it, so the rounds end.
    fn round(&mut self, askers: &[Pack], problems: &mut Vec<Diagnostic>) -> Option<Vec<String>> {
        let mut offers = Vec::new();
        for pack in askers {
            offers.extend(
                pack.bundled()
                    .iter()
                    .map(|it| (it.key(), Offer::bundled(it))),
            );
            for wanted in required(pack) {
                let place = self.chosen.get(&wanted.key).map(|it| it.place);
                if place != Some(Place::Requested) {
                    let offer = self.look_for(pack, wanted);
                    offers.extend(offer.map(|offer| (wanted.key.clone(), offer)));
                }
            }
        }
        offers.extend(
            self.in_stock(STD, None)
                .map(|offer| (STD.to_owned(), offer)),
        );
        offers.sort_by_key(|(_, offer)| offer.place);
        let (mut added, mut has_changed) = (Vec::new(), false);
        for (key, offer) in offers {
            match self.chosen.get(&key) {
                Some(chosen) if chosen.beats(&offer, &self.requested) => {}
                Some(chosen) if !offer.beats(chosen, &self.requested) => {
                    match (&chosen.pack, offer.pack) {
                        (Ok(one), Ok(other)) => problems.extend(check_same(one, &other).err()),
                        (_, other) => problems.extend(other.err().into_iter().flatten()),
                    }
                }
                _ => {
                    has_changed |= self.chosen.insert(key.clone(), offer).is_some();
                    added.push(key);
                }
            }
        }
        (!has_changed).then_some(added)
    }

    fn look_for(&mut self, wanter: &Pack, wanted: &Requirement) -> Option<Offer> {
        if let Some((folder, path)) = wanter.folder().zip(wanted.path.as_ref()) {
            let path = folder.join(path);
            self.note(&path);
            if path.is_file() || folder::is_pack(&path) {
                let pack = self.read(&path).and_then(|pack| check_named(pack, wanted));
                return Some(Offer {
                    place: Place::Path,
                    pack,
                });
            }
        }
        // A bundle offers its packs unasked, and nothing further down could beat them.
        if (wanter
            .bundled()
            .binary_search_by_key(&wanted.key, Pack::key))
        .is_ok()
            || (self.chosen.get(&wanted.key)).is_some_and(|it| it.place == Place::Bundled)
        {
            return None;
        }
        let is_installed = |it: &&Path| {
            let mut stores = self.finder.installed.iter();
            stores.any(|store| folder::canonical(store).is_ok_and(|store| store == *it))
        };
        let beside = wanter
            .path()
            .and_then(Path::parent)
            .filter(|it| !is_installed(it));
        if let Some(pack) = beside.and_then(|it| self.search(it, &wanted.key, Some(wanted))) {
            return Some(Offer {
                place: Place::Beside,
                pack,
            });
        }
        self.in_stock(&wanted.key, Some(wanted)).or_else(|| {
            let paths = self.renamed_in(beside?).get(&wanted.key)?.clone();
            let pack = self.best(&paths, &wanted.key, Some(wanted))?;
            Some(Offer {
                place: Place::Renamed,
                pack: Ok(pack),
            })
        })
    }

    fn renamed_in(&mut self, within: &Path) -> &BTreeMap<String, Vec<PathBuf>> {
        if !self.renamed.contains_key(within) {
            let mut by_key = BTreeMap::<_, Vec<_>>::new();
            for path in shelf::packs_in(within) {
                if let Ok(pack) = self.read(&path) {
                    by_key.entry(pack.key()).or_default().push(path);
                }
            }
            self.renamed.insert(within.to_owned(), by_key);
        }
        &self.renamed[within]
    }

    /// An installed or built-in pack.
    fn in_stock(&mut self, key: &str, wanted: Option<&Requirement>) -> Option<Offer> {
        let finder = self.finder;
        let mut stores = finder.installed.iter();
        if let Some(pack) = stores.find_map(|store| self.search(store, key, wanted)) {
            return Some(Offer {
                place: Place::Installed,
                pack,
            });
        }
        let pack = finder.built_in_packs().find(|pack| pack.key() == key)?;
        Some(Offer {
            place: Place::BuiltIn,
            pack: Ok(pack.clone()),
        })
    }

    /// Looks in `within` for `key` or `key.zip`, then for names with a version, as in `key-1.2.zip`.
    fn search(
        &mut self,
        within: &Path,
        key: &str,
        wanted: Option<&Requirement>,
    ) -> Option<Reading> {
        self.note(&within.join(key));
        self.note(&within.join(format!("{key}.zip")));
        let shelf = self.shelves.entry(within.to_owned());
        let [plain, versioned] = shelf.or_insert_with(|| Shelf::list(within)).named(key);
        for path in plain {
            let pack = self.read(&path);
            if !pack.as_ref().is_ok_and(|pack| pack.key() != key) {
                return Some(pack);
            }
        }
        self.best(&versioned, key, wanted).map(Ok)
    }

    /// Of the packs at `paths` that are named `key`, the newest that will do, or else the newest.
    fn best(&mut self, paths: &[PathBuf], key: &str, wanted: Option<&Requirement>) -> Option<Pack> {
        let packs = paths.iter().filter_map(|path| self.read(path).ok());
        packs.filter(|pack| pack.key() == key).max_by_key(|pack| {
            let version = pack.manifest().version.clone();
            (wanted.is_none_or(|it| it.accepts(&version)), version)
        })
    }

    fn read(&mut self, path: &Path) -> Reading {
        let whole = self.note(path);
        (bundled::entries(&whole).iter()).for_each(|it| drop(self.note(it)));
        let read = || Pack::read(path).map_err(problems_of);
        self.readings.entry(whole).or_insert_with(read).clone()
    }

    fn note(&mut self, path: &Path) -> PathBuf {
        let whole = folder::canonical(path).or_else(|_| std::path::absolute(path));
        let whole = whole.unwrap_or_else(|_| path.to_owned());
        self.trail.insert(whole.clone());
        self.spellings.insert(path.to_owned());
        whole
    }

    fn finish(&self, in_use: InUse, mut problems: Vec<Diagnostic>) -> Result<Packs, Error> {
        let broken = |key: &str| self.chosen.get(key).and_then(|it| it.pack.clone().err());
        problems.extend(broken(STD).into_iter().flatten());
        for (pack, chain) in in_use.values() {
            for wanted in required(pack).filter(|it| !in_use.contains_key(&it.key)) {
                let may_guess = problems.len() < MOST_GUESSES;
                let missing = || vec![wanted.blame(self.missing(wanted, chain, may_guess))];
                problems.extend(broken(&wanted.key).unwrap_or_else(missing));
            }
        }
        let mut seen = BTreeSet::new();
        problems.retain(|problem| seen.insert(problem.to_string()));
        order::arrange(&in_use, problems).map(Packs::new)
    }
}

/// A script, data file or scenario, which people name in place of its pack.
fn is_loose_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    (extension == "lua" || extension == "toml") && path.is_file()
}

/// An optional dependency brings nothing in: it counts only if the pack is loaded anyway.
fn required(pack: &Pack) -> impl Iterator<Item = &Requirement> {
    pack.manifest()
        .dependencies
        .iter()
        .filter(|it| !it.optional)
}

fn check_named(pack: Pack, wanted: &Requirement) -> Reading {
    if pack.key() == wanted.key {
        return Ok(pack);
    }
    let (found, place) = (pack.name(), pack.whereabouts());
    let error = Diagnostic::error(format!(
        "the pack {place} is `{found}`, not `{}`",
        wanted.key
    ));
    Err(vec![
        wanted.blame(error.help("correct the `path` or the name")),
    ])
}

/// Two copies of a pack are no trouble as long as it makes no difference which is used.
fn check_same(one: &Pack, other: &Pack) -> Result<(), Diagnostic> {
    if one.plays_like(other) {
        return Ok(());
    }
    let (name, first, second) = (one.name(), one.whereabouts(), other.whereabouts());
    Err(Diagnostic::error(format!(
        "two different packs are named `{name}`: one {first}, one {second}"
    ))
    .help("name only the one you want among the packs to load, or rename one in its `mod.toml`"))
}
