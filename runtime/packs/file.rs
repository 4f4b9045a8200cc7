//! The one way in which files are written: whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;
/// For a virus scanner or an indexer to let go of a file.
const PATIENCE: Duration = Duration::from_secs(3);

/// Windows replaces no file that another program has open: access is denied, or sharing violated.
fn is_held_open(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32))
}

/// A file that takes the place of the one at its path only once it is whole on disk.
///
/// It has the permissions of the file it replaces, or else the user's usual ones. A link is written
/// through. Dropped without a [`commit`](Self::commit), it leaves nothing behind.
#[derive(Debug)]
pub struct AtomicFile {
    draft: NamedTempFile,
    target: PathBuf,
}

impl AtomicFile {
    /// Fails if `path` cannot be written, so it also serves to find that out early.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut target = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let Ok(next) = fs::read_link(&target) else {
                break;
            };
            target.pop();
            target.push(next);
        }
        let old = match fs::metadata(&target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let names_folder = target.to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || old.as_ref().is_some_and(|it| !it.is_file()) {
            return Err(io::Error::other("it is not a file"));
        }
        // A rename would take no notice.
        if old.as_ref().is_some_and(|it| it.permissions().readonly()) {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        // A plain temporary file would be private to its owner.
        let folder = target.parent().unwrap_or(&target);
        let draft = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
        if let Some(old) = old {
            // Some file systems have no permissions to set.
            draft.as_file().set_permissions(old.permissions()).ok();
        }
        Ok(Self { draft, target })
    }

    /// Writes the file, and puts it in its place.
    pub fn commit(self, bytes: &[u8]) -> io::Result<()> {
        self.draft.as_file().write_all(bytes)?;
        self.draft.as_file().sync_all()?;
        let (mut draft, began) = (self.draft.into_temp_path(), Instant::now());
        while let Err(refused) = draft.persist(&self.target) {
            if !is_held_open(&refused.error) || began.elapsed() > PATIENCE {
                return Err(refused.error);
            }
            std::thread::sleep(PATIENCE / 100);
            draft = refused.path;
        }
        Ok(())
    }
}
