//! Writes a pack so that it appears whole or not at all, and never over someone's files.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

/// A folder that does not exist yet, or is empty.
pub struct Destination {
    path: PathBuf,
    exists: bool,
}

impl Destination {
    pub fn claim(folder: &Path) -> anyhow::Result<Self> {
        let shown = folder.display();
        if folder.is_file() {
            bail!("{shown} is a file; `-o` names a new folder for the pack");
        }
        let (path, exists) = match fs::read_dir(folder).map(Iterator::count) {
            Ok(0) => (folder.canonicalize()?, true),
            Ok(_) => bail!(
                "{shown} is not empty, and an import never overwrites files; \
                 name a new folder, or delete this one first"
            ),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                (std::path::absolute(folder)?, false)
            }
            Err(error) => return Err(error).context(format!("cannot write to {shown}")),
        };
        Ok(Self { path, exists })
    }

    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    pub fn write(&self, files: &BTreeMap<String, String>) -> anyhow::Result<()> {
        let written = self.stage_and_move(files);
        written.with_context(|| format!("cannot write to {}", self.path.display()))
    }

    fn stage_and_move(&self, files: &BTreeMap<String, String>) -> std::io::Result<()> {
        let parent = self.path.parent().filter(|_| !self.exists);
        let parent = parent.unwrap_or(&self.path);
        fs::create_dir_all(parent)?;
        let staging = tempfile::Builder::new()
            .prefix(".import")
            .tempdir_in(parent)?;
        // One level down, because a temporary folder is private to its owner.
        let pack = staging.path().join("pack");
        for (file, text) in files {
            let path = pack.join(file);
            fs::create_dir_all(path.parent().unwrap_or(&pack))?;
            fs::write(path, text)?;
        }
        if !self.exists {
            return fs::rename(pack, &self.path);
        }
        // A shell may be standing in the folder, so it is filled and not replaced.
        // It becomes a pack with its manifest, which goes last.
        let mut entries = fs::read_dir(pack)?.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_key(|entry| entry.file_name() == "mod.toml");
        (entries.iter()).try_for_each(|it| fs::rename(it.path(), self.path.join(it.file_name())))
    }
}
