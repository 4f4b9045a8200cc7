//! A folder in which packs are looked for by name. It is listed once, however many are wanted.

use std::path::{Path, PathBuf};

use super::folder;

pub(super) struct Shelf {
    /// Each name, in lower case and without `.zip`, with its path. Sorted.
    entries: Vec<(String, PathBuf)>,
}

impl Shelf {
    /// A folder that cannot be listed is empty.
    pub fn list(path: &Path) -> Self {
        let entry = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default();
            let name = name.to_string_lossy().to_lowercase();
            (name.strip_suffix(".zip").unwrap_or(&name).to_owned(), path)
        };
        let paths = folder::children(path).unwrap_or_default();
        let mut entries = Vec::from_iter(paths.into_iter().map(entry));
        entries.sort();
        Self { entries }
    }

    /// The packs called `key` or `key.zip`, and those with a version, as in `key-1.2.zip`.
    pub fn named(&self, key: &str) -> [Vec<PathBuf>; 2] {
        let later = &self.entries[self.entries.partition_point(|it| *it.0 < *key)..];
        let alike = (later.iter()).map_while(|(name, path)| Some((name.strip_prefix(key)?, path)));
        [str::is_empty, is_version_suffix].map(|fits| {
            let found = (alike.clone()).filter(|(rest, path)| fits(rest) && may_be_pack(path));
            let mut paths = Vec::from_iter(found.map(|it| it.1.clone()));
            paths.sort();
            paths
        })
    }
}

/// Every pack in a folder, whatever it is called.
pub(super) fn packs_in(path: &Path) -> Vec<PathBuf> {
    let mut paths = folder::children(path).unwrap_or_default();
    paths.retain(|it| may_be_pack(it));
    paths
}

pub(crate) fn may_be_pack(path: &Path) -> bool {
    let is_zip = (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("zip"));
    is_zip && path.is_file() || folder::is_pack(path)
}

fn is_version_suffix(rest: &str) -> bool {
    let version = rest
        .strip_prefix(['-', '_'])
        .map(|it| it.trim_start_matches('v'));
    version.is_some_and(|it| it.starts_with(|first: char| first.is_ascii_digit()))
}
