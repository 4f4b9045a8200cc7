//! The packs of `mods/`, which are built into the command.

use brevet::{Error, Pack};
use include_dir::{Dir, DirEntry, include_dir};

static MODS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/mods");

pub fn packs() -> Vec<Pack> {
    let folders = MODS
        .dirs()
        .filter(|it| it.contains(it.path().join("mod.toml")));
    (folders.map(|it| embedded(it).expect("`mods/` holds valid packs"))).collect()
}

fn embedded(folder: &Dir<'_>) -> Result<Pack, Error> {
    let mut files = Vec::new();
    let mut entries: Vec<_> = folder.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        let path = entry.path();
        let path = path.strip_prefix(folder.path()).unwrap_or(path);
        match entry {
            DirEntry::Dir(inner) => entries.extend(inner.entries()),
            DirEntry::File(file) => files.push((path.to_string_lossy(), file.contents())),
        }
    }
    Pack::from_files(files)
}
