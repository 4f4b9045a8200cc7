//! Tells when the files of some packs have been edited, once for each edit.
//!
//! The system's events only say when to look. What counts is a comparison of the packs' own files
//! with how they last were, so reads, swap files and each editor's dance of renames come to nothing.
//! A file that looks caught in mid-save is given time to be finished.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use xxhash_rust::xxh3::xxh3_64;

use super::files::{self, Role};
use super::resolve::Resolver;
use super::{Finder, Pack, folder, text};

/// Long enough to join the steps in which an editor writes a file, and short enough to leave time for the reload.
const QUIET: Duration = Duration::from_millis(25);
/// How long a file may be empty, missing or still open before that is taken as meant.
const MID_SAVE: Duration = Duration::from_secs(1);
/// How long a file that does not parse is given to receive the rest of its text.
const HALF_WRITTEN: Duration = Duration::from_millis(300);
/// Network drives and some containers report nothing, so the files are looked at this often anyway.
const PATROL: Duration = Duration::from_millis(500);
/// Only inotify says when a writer closes its file.
const HEARS_CLOSES: bool = cfg!(target_os = "linux");
/// On Windows a watch keeps every folder above it from being renamed. So there a pack has one watch
/// on its whole tree, and the patrol sees to zips and to packs that come and go.
const WATCHES_TREES: bool = cfg!(windows);

/// How much of a file's end is hashed: all of any script, and a zip's list of checksums.
const HASHED_BYTES: u64 = 4 << 20;

/// A file's length, time of writing and hash. Unzipping and copying can keep the first two.
type Stamp = (u64, Option<SystemTime>, Option<u64>);
type Stamps = BTreeMap<PathBuf, Stamp>;

/// Watches the folders and zips that some packs load from, even while they fail to load.
///
/// Make it before the first load, so that no save falls between the two.
pub struct Watcher {
    finder: Finder,
    requests: Vec<PathBuf>,
    /// `None` if the system has no watches to spare, which leaves the patrol.
    system: Option<RecommendedWatcher>,
    events: Receiver<(Instant, notify::Event)>,
    places: BTreeSet<PathBuf>,
    /// The ways to those places, through whatever links.
    spellings: BTreeSet<PathBuf>,
    watched: BTreeSet<PathBuf>,
    reported: Stamps,
    seen: Stamps,
    being_written: BTreeSet<PathBuf>,
    /// Whether a text of this file name parses.
    parses: fn(&str, &str) -> bool,
    /// When the last change counts as an edit.
    due: Option<Instant>,
    last_look: Instant,
}

impl Watcher {
    pub(crate) fn with_parser(
        finder: &Finder,
        packs: &[impl AsRef<Path>],
        parses: fn(&str, &str) -> bool,
    ) -> Self {
        let (sender, events) = mpsc::channel();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let Some(event) = event.ok().filter(|event| !is_read(event.kind)) {
                // The receiver is gone only while the watcher is being dropped.
                sender.send((Instant::now(), event)).ok();
            }
        });
        let mut watcher = Self {
            finder: finder.clone(),
            requests: packs.iter().map(|pack| pack.as_ref().to_owned()).collect(),
            system: system.ok(),
            events,
            places: BTreeSet::new(),
            spellings: BTreeSet::new(),
            watched: BTreeSet::new(),
            reported: Stamps::new(),
            seen: Stamps::new(),
            being_written: BTreeSet::new(),
            parses,
            due: None,
            last_look: Instant::now(),
        };
        watcher.follow();
        watcher.seen = watcher.look();
        watcher.reported = watcher.seen.clone();
        watcher
    }

    /// Whether an edit has finished since it last said so. It never waits; call it every frame.
    pub fn poll(&mut self) -> bool {
        let heard = self.hear();
        if heard.is_some() || self.last_look.elapsed() >= PATROL {
            let stamps = self.look();
            if heard.is_some() || stamps != self.seen {
                self.seen = stamps;
                self.due = Some(heard.unwrap_or(self.last_look) + self.patience());
            }
        }
        if self.due.is_none_or(|due| Instant::now() < due) {
            return false;
        }
        self.follow();
        let stamps = self.look();
        let is_rewritten = |(path, old)| stamps.get(path).is_some_and(|new| new != old);
        let has_begun_again = self.seen.iter().any(is_rewritten);
        let is_changed = self.seen != self.reported;
        self.seen = stamps;
        self.due = has_begun_again.then(|| self.last_look + self.patience());
        if !has_begun_again {
            self.reported = self.seen.clone();
            self.being_written.clear();
        }
        is_changed && !has_begun_again
    }

    /// How long the files must stay as they are now to count as written.
    fn patience(&self) -> Duration {
        let mut changed =
            (self.seen.iter()).filter(|(path, it)| self.reported.get(*path) != Some(it));
        if !self.being_written.is_empty()
            || self.reported.keys().any(|it| !self.seen.contains_key(it))
            || changed.clone().any(|(_, (length, ..))| *length == 0)
        {
            MID_SAVE
        } else if changed.any(|(path, _)| !self.is_whole(path)) {
            HALF_WRITTEN
        } else {
            QUIET
        }
    }

    fn is_whole(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        match name.ends_with(".lua") || name.ends_with(".toml") {
            true => text::read(path, &name).is_ok_and(|text| (self.parses)(&name, &text)),
            false => Pack::read(path).is_ok(),
        }
    }

    /// Takes in the system's events, and gives the time of the last about a file that counts.
    fn hear(&mut self) -> Option<Instant> {
        let mut heard = None;
        while let Ok((at, event)) = self.events.try_recv() {
            for path in event.paths {
                if self.counts(&path) {
                    heard = Some(at);
                    self.note(event.kind, path);
                }
            }
        }
        heard
    }

    fn note(&mut self, kind: EventKind, path: PathBuf) {
        match kind {
            EventKind::Modify(ModifyKind::Data(_)) if HEARS_CLOSES => {
                self.being_written.insert(path);
            }
            EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_) | ModifyKind::Any) => {}
            _ => {
                self.being_written.remove(&path);
                // If it is a folder, the one that was watched may have been moved away.
                self.unwatch(|watched| watched.starts_with(&path));
            }
        }
    }

    fn counts(&self, path: &Path) -> bool {
        let inside = self
            .places
            .iter()
            .filter_map(|place| path.strip_prefix(place).ok());
        let mut inside = inside.map(|it| it.to_string_lossy().replace('\\', "/"));
        inside.any(|name| {
            let top = name.split('/').next().unwrap_or_default();
            let is_folder = files::is_layout_folder(top) && (top == name || path.is_dir());
            name.is_empty()
                || !name.split('/').any(files::is_litter) && (is_folder || is_live(&name))
        })
    }

    fn look(&mut self) -> Stamps {
        self.last_look = Instant::now();
        let stamp = |path: PathBuf| {
            let metadata = path
                .symlink_metadata()
                .and_then(|own| path.metadata().or(Ok(own)))
                .ok()?;
            let hash = hash_end(&path, metadata.len()).ok();
            Some((path, (metadata.len(), metadata.modified().ok(), hash)))
        };
        let reached = self
            .spellings
            .iter()
            .filter_map(|it| folder::canonical(it).ok());
        let places: BTreeSet<_> = reached.chain(self.places.iter().cloned()).collect();
        places
            .iter()
            .flat_map(|place| live_files(place))
            .filter_map(stamp)
            .collect()
    }

    /// Works the places out again, as a manifest may have changed, and watches their folders.
    fn follow(&mut self) {
        let mut resolver = Resolver::new(&self.finder);
        // A load that fails stops short of the dependencies, and they must stay watched.
        if resolver.load(&self.requests).is_ok() {
            self.places.clear();
            self.spellings.clear();
        }
        self.spellings.append(&mut resolver.spellings);
        self.places.append(&mut resolver.trail);
        let mut wanted: BTreeSet<_> = self.places.iter().flat_map(|it| folders_for(it)).collect();
        if WATCHES_TREES {
            let is_inside = |it: &Path| it.ancestors().skip(1).any(|it| self.places.contains(it));
            wanted.retain(|it| self.places.contains(it) && !is_inside(it));
        }
        self.unwatch(|watched| !wanted.contains(watched));
        if let Some(system) = &mut self.system {
            // A watch that cannot be set is no loss: the patrol finds what it would have.
            for path in wanted.difference(&self.watched) {
                let mode = match WATCHES_TREES {
                    true => RecursiveMode::Recursive,
                    false => RecursiveMode::NonRecursive,
                };
                system.watch(path, mode).ok();
            }
        }
        self.watched = wanted;
    }

    fn unwatch(&mut self, is_unwanted: impl Fn(&PathBuf) -> bool) {
        for path in self.watched.extract_if(.., |path| is_unwanted(path)) {
            if let Some(system) = &mut self.system {
                system.unwatch(&path).ok();
            }
        }
    }
}

impl std::fmt::Debug for Watcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Watcher").field(&self.places).finish()
    }
}

fn hash_end(path: &Path, length: u64) -> io::Result<u64> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(HASHED_BYTES)))?;
    file.take(HASHED_BYTES).read_to_end(&mut bytes)?;
    Ok(xxh3_64(&bytes))
}

fn is_read(kind: EventKind) -> bool {
    kind.is_access() && kind != EventKind::Access(AccessKind::Close(AccessMode::Write))
}

/// Whether a running game cares about the file at this path of a pack.
fn is_live(name: &str) -> bool {
    Role::of(&files::standard_case(name)).is_some_and(|role| role != Role::Test)
}

fn live_files(place: &Path) -> Vec<PathBuf> {
    if place.is_file() {
        return vec![place.to_owned()];
    }
    let files = folder::list(place, folder::Scope::Sources).unwrap_or_default();
    files
        .into_iter()
        .filter(|it| is_live(&it.0))
        .map(|it| it.1)
        .collect()
}

/// The place, the folders in it that count, and its parent, where it may appear or be replaced.
fn folders_for(place: &Path) -> Vec<PathBuf> {
    let mut folders = folder::children(place).unwrap_or_default();
    folders.retain(|it| {
        files::is_layout_folder(&it.file_name().unwrap_or_default().to_string_lossy())
    });
    folders.extend(
        live_files(place)
            .iter()
            .filter_map(|it| it.parent())
            .map(Path::to_owned),
    );
    folders.extend(place.ancestors().take(2).map(Path::to_owned));
    folders.retain(|it| it.is_dir());
    folders
}
