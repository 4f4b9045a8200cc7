//! The packs that the command knows by name: those built into it, and those the user installed.

pub mod bundle;
pub mod destination;
pub mod store;

use std::sync::LazyLock;

use brevet::{Diagnostic, Error, Finder, Pack, Packs, Watcher};
use include_dir::{Dir, DirEntry, include_dir};

use crate::terminal;
use store::Store;

static MODS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/mods");

static BUILT_IN: LazyLock<Vec<Pack>> = LazyLock::new(|| {
    let folders = MODS
        .dirs()
        .filter(|it| it.contains(it.path().join("mod.toml")));
    folders
        .map(|it| embedded(it).expect("`mods/` holds valid packs"))
        .collect()
});

fn embedded(folder: &Dir<'_>) -> Result<Pack, Error> {
    let mut files = Vec::new();
    let mut entries: Vec<_> = folder.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        let path = entry
            .path()
            .strip_prefix(folder.path())
            .unwrap_or(entry.path());
        match entry {
            DirEntry::Dir(inner) => entries.extend(inner.entries()),
            DirEntry::File(file) => files.push((path.to_string_lossy(), file.contents())),
        }
    }
    Pack::from_files(files)
}

/// Loads packs by folder, zip or name, with all that they need.
pub fn load(packs: &[String]) -> Result<Packs, Error> {
    finder()?.load(packs)
}

/// Loads each pack by itself, with only what it needs.
pub fn load_each(packs: &[String]) -> Result<Vec<Packs>, Error> {
    finder()?.load_each(packs)
}

/// Watches what [`load`] reads. Make it first, so that no save is missed.
pub fn watch(packs: &[String]) -> Result<Watcher, Error> {
    Watcher::new(&finder()?, packs)
}

/// Finds packs as a fresh install would.
pub fn built_in_finder() -> Finder {
    BUILT_IN
        .iter()
        .cloned()
        .fold(Finder::default(), Finder::built_in)
}

pub fn finder() -> Result<Finder, Error> {
    let finder = built_in_finder();
    Ok(match Store::find()? {
        Some(store) => finder.installed(store.folder()),
        None => finder,
    })
}

/// The built-in packs, `std` among them, by name.
pub fn built_in() -> Result<Vec<Pack>, Error> {
    let std = Packs::resolve([])?;
    let mut packs: Vec<_> = BUILT_IN.iter().chain(std.iter()).cloned().collect();
    packs.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(packs)
}

/// Makes a change to the installed packs, and warns of each that it leaves without a dependency.
pub fn change_installed(change: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let finder = finder()?;
    let mut working = Store::open()?.packs()?;
    working.retain(|(_, path)| finder.load(&[path]).is_ok());
    change()?;
    for (name, path) in working {
        if let Err(Error::Pack(problems)) = finder.load(&[path]) {
            let reasons: Vec<_> = problems.into_iter().map(|it| it.message).collect();
            let warning =
                Diagnostic::warning(format!("the installed pack `{name}` no longer loads"));
            terminal::report(&warning.help(reasons.join("; ")));
        }
    }
    Ok(())
}
