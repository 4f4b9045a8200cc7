//! Writes a new pack so that it appears whole or not at all, and never over someone's files.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::Diagnostic;
use crate::packs::{canonical, is_device};
use anyhow::{Context, bail};

use super::shipping::{self, MANIFEST};

/// How the name of a folder starts in which a pack is put together.
const STAGING: &str = ".brevet-draft";
/// What a folder may hold and still count as empty.
const HARMLESS: [&str; 3] = [".git", ".DS_Store", "desktop.ini"];

/// A folder for a new pack, which appears there whole or not at all.
pub struct Destination {
    path: PathBuf,
    exists: bool,
}

impl Destination {
    /// # Errors
    /// If the folder holds files, or is a file.
    pub fn claim(folder: &Path) -> anyhow::Result<Self> {
        let shown = folder.display();
        let refuse = |why: &str| {
            let error = Diagnostic::error(format!("{shown} is not an empty folder: it {why}"));
            error.help("name a new folder; nothing was changed")
        };
        // Windows would turn the whole path into the device's.
        if folder
            .file_name()
            .is_some_and(|it| is_device(&it.to_string_lossy()))
        {
            let error = Diagnostic::error(format!("a folder cannot be named {shown}"));
            bail!(error.help("Windows has reserved that name for a device: choose another"));
        }
        if folder.is_file() {
            bail!(refuse("is a file"));
        }
        let counts = |entry: fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            !HARMLESS.contains(&&*name) && !name.starts_with(STAGING)
        };
        let exists = match fs::read_dir(folder).map(|it| it.flatten().any(counts)) {
            Ok(true) => bail!(refuse("already holds files")),
            Ok(false) => true,
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            Err(error) => return Err(error).context(format!("cannot write to {shown}")),
        };
        let path = resolve(folder)?;
        Ok(Self { path, exists })
    }

    /// Absolute, in the form that [`crate::Pack::folder`] has.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder's own name.
    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// Writes the files and whatever `add` puts into the folder that it is given.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn write(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
        add: impl FnOnce(&Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let write = || {
            let parent = self.path.parent().filter(|_| !self.exists);
            let parent = parent.unwrap_or(&self.path);
            fs::create_dir_all(parent)?;
            let staging = tempfile::Builder::new()
                .prefix(STAGING)
                .tempdir_in(parent)?;
            // One level down, because a temporary folder is private to its owner.
            let pack = staging.path().join("pack");
            for (file, bytes) in files {
                shipping::write_whole(&pack.join(file), bytes.as_ref())?;
            }
            add(&pack)?;
            anyhow::Ok(self.move_in(&pack)?)
        };
        write().with_context(|| format!("cannot write to {}", self.path.display()))
    }

    fn move_in(&self, pack: &Path) -> std::io::Result<()> {
        if !self.exists {
            return fs::rename(pack, &self.path);
        }
        // A shell may be standing in the folder, so it is filled and not replaced.
        // It becomes a pack with its manifest, which goes last.
        let mut entries = fs::read_dir(pack)?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(|entry| entry.file_name() == MANIFEST);
        (entries.iter()).try_for_each(|it| fs::rename(it.path(), self.path.join(it.file_name())))
    }
}

/// The absolute path of a folder that may not exist yet.
fn resolve(dir: &Path) -> anyhow::Result<PathBuf> {
    let whole = std::path::absolute(dir)?;
    let resolved =
        |above: &Path| Some(canonical(above).ok()?.join(whole.strip_prefix(above).ok()?));
    Ok(whole
        .ancestors()
        .find_map(resolved)
        .unwrap_or(whole.clone()))
}
