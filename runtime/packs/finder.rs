//! Where packs are looked for.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};

use super::resolve::Resolver;
use super::{Pack, Packs, STD};
use crate::packs::error::Error;

static STD_FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scripts");

static STD_PACK: LazyLock<Pack> = LazyLock::new(|| {
    let mut files = Vec::new();
    let mut entries: Vec<_> = STD_FOLDER.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => files.push((file.path().to_string_lossy(), file.contents())),
        }
    }
    Pack::from_files(files).expect("`scripts/` holds a valid pack")
});

/// Finds packs for a host that has packs of its own, or a folder of installed ones.
///
/// A dependency is looked for among the packs asked for, at its `path`, in any bundle, beside the
/// pack that wants it, among the installed packs, then among the built-in ones. `std` is always built in.
#[derive(Clone, Debug, Default)]
pub struct Finder {
    pub(super) installed: Vec<PathBuf>,
    built_in: Vec<Pack>,
}

impl Finder {
    /// Also looks in `folder`, for a folder or a zip that bears the pack's name.
    #[must_use]
    pub fn installed(mut self, folder: impl Into<PathBuf>) -> Self {
        self.installed.push(folder.into());
        self
    }

    /// Adds a pack that comes with the host. One named `std` replaces the library's.
    #[must_use]
    pub fn built_in(mut self, pack: Pack) -> Self {
        self.built_in.retain(|other| other.key() != pack.key());
        self.built_in.push(pack.as_root(false));
        self
    }

    /// Loads these packs and all that they need. Each is a path, or the name of an installed or
    /// built-in pack. Their order does not matter.
    pub fn load(&self, packs: &[impl AsRef<Path>]) -> Result<Packs, Error> {
        Resolver::new(self).load(packs)
    }

    /// Like [`load`](Self::load), for packs that have been read already.
    pub fn resolve(&self, packs: impl IntoIterator<Item = Pack>) -> Result<Packs, Error> {
        Resolver::new(self).resolve(packs.into_iter().map(|pack| pack.as_root(true)).collect())
    }

    /// Loads `root` with only what it needs, which is looked for among `others` first.
    pub(crate) fn resolve_among<'a>(
        &self,
        root: &Pack,
        others: impl IntoIterator<Item = &'a Pack>,
    ) -> Result<Packs, Error> {
        let others = others.into_iter().map(|it| it.as_root(false));
        Resolver::new(self).resolve(others.chain([root.as_root(true)]).collect())
    }

    /// Loads each of these packs by itself, with only what it needs, which is looked for among
    /// the others first. This is how a pack's tests expect to find it.
    pub fn load_each(&self, packs: &[impl AsRef<Path>]) -> Result<Vec<Packs>, Error> {
        let roots = Resolver::new(self).roots(packs)?;
        (roots.iter().map(|it| self.resolve_among(it, &roots))).collect()
    }

    /// With the library's `std` last.
    pub(super) fn built_in_packs(&self) -> impl Iterator<Item = &Pack> {
        let has_std = self.built_in.iter().any(|pack| pack.key() == STD);
        self.built_in.iter().chain((!has_std).then(|| &*STD_PACK))
    }
}
