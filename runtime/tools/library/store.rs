//! The packs that the user has installed.
//!
//! Each is one zip, `packs/NAME.zip` under `BREVET_HOME`, so an install or upgrade is one rename:
//! it happens whole or not at all. The file `format` beside that folder versions the layout.
//!
//! Several packs take several renames. Until the last, the folder `undo` holds what each replaces,
//! or an empty file, so that a failure is taken back at once and a crash by the next command.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::{Error, Pack};
use anyhow::Context;

use super::shipping;
use crate::tools::terminal;

const FORMAT: u32 = 1;
const UNDO: &str = "undo";
/// Where `undo` is made and unmade, so that it appears and goes in one step.
const DRAFT: &str = "undo.draft";

pub struct Store {
    home: PathBuf,
}

/// The folder or zip of a pack that is neither installed nor built in, and so may not be found by its name.
pub fn place_of(pack: &Pack) -> Option<&Path> {
    let store = Store::find().ok().flatten();
    let store = store.and_then(|it| crate::packs::canonical(&it.folder()).ok());
    pack.path().filter(|it| it.parent() != store.as_deref())
}

impl Store {
    /// `None` if the user has no data folder and has not named one. A new store is not created.
    pub fn find() -> Result<Option<Self>, Error> {
        let named = std::env::var_os("BREVET_HOME").filter(|it| !it.is_empty());
        let usual = || Some(directories::BaseDirs::new()?.data_dir().join("brevet"));
        let Some(home) = named.map(PathBuf::from).or_else(usual) else {
            return Ok(None);
        };
        match fs::read_to_string(home.join("format")) {
            Ok(format) if format.trim().parse() != Ok(FORMAT) => Err(Error::Usage(format!(
                "the packs in {} are kept in format `{:.20}`, and this version of Brevet reads format {FORMAT}; \
                 upgrade Brevet, or set BREVET_HOME to another folder",
                home.display(),
                format.trim(),
            ))),
            _ => {
                let store = Self { home };
                // An install is under way or was cut short. The lock waits for it or takes it back.
                if store.home.join(UNDO).exists() {
                    store.lock().map_err(|it| Error::Usage(format!("{it:#}")))?;
                }
                Ok(Some(store))
            }
        }
    }

    pub fn open() -> anyhow::Result<Self> {
        Self::find()?.context("there is no data folder for this user; set BREVET_HOME to one")
    }

    pub fn folder(&self) -> PathBuf {
        self.home.join("packs")
    }

    /// The name, in lower case, and the file of each installed pack, sorted.
    pub fn packs(&self) -> anyhow::Result<Vec<(String, PathBuf)>> {
        let folder = self.folder();
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
        };
        let named = |entry: fs::DirEntry| {
            let name = entry
                .file_name()
                .to_str()?
                .strip_suffix(".zip")?
                .to_lowercase();
            (!name.starts_with('.')).then(|| (name, entry.path()))
        };
        let mut packs: Vec<_> = entries.flatten().filter_map(named).collect();
        packs.sort();
        Ok(packs)
    }

    /// Where the pack of this name is, or would be, kept.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(format!("{}.zip", name.to_lowercase()))
    }

    pub fn exists(&self) -> bool {
        self.home.exists()
    }

    /// Waits until no other command is changing the store, and keeps others out while it is held.
    pub fn lock(&self) -> anyhow::Result<File> {
        let lock = || {
            fs::create_dir_all(&self.home)?;
            let mut options = File::options();
            let file = options
                .write(true)
                .create(true)
                .open(self.home.join("lock"))?;
            if file.try_lock().is_err() {
                terminal::say("Waiting for another install or remove to finish.");
                file.lock()?;
            }
            std::io::Result::Ok(file)
        };
        let lock = lock().with_context(|| format!("cannot lock {}", self.home.display()))?;
        if self.home.join(UNDO).exists() {
            self.undo()?;
            terminal::say("An install was cut short, and has been taken back.");
        }
        Ok(lock)
    }

    /// Keeps all of these zips, by name, or none. The caller holds the lock.
    pub fn put(&self, zips: &[(&str, Vec<u8>)]) -> anyhow::Result<()> {
        let format = self.home.join("format");
        if !format.exists() {
            shipping::write_whole(&format, format!("{FORMAT}\n").as_bytes())?;
        }
        let write = |(name, zip): &(&str, Vec<u8>)| shipping::write_whole(&self.path(name), zip);
        if let [only] = zips {
            return write(only);
        }
        let written = (self.keep_for_undo(zips))
            .and_then(|()| zips.iter().try_for_each(write))
            .and_then(|()| self.drop_undo());
        if written.is_err() && self.home.join(UNDO).exists() {
            self.undo()?;
        }
        fs::remove_dir_all(self.home.join(DRAFT)).ok();
        written
    }

    fn keep_for_undo(&self, zips: &[(&str, Vec<u8>)]) -> anyhow::Result<()> {
        let draft = self.home.join(DRAFT);
        fs::remove_dir_all(&draft).ok();
        for path in zips.iter().map(|it| self.path(it.0)) {
            let old = match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
                old => old.with_context(|| format!("cannot read {}", path.display()))?,
            };
            shipping::write_whole(&draft.join(path.file_name().unwrap_or_default()), &old)?;
        }
        let kept = fs::rename(&draft, self.home.join(UNDO));
        kept.with_context(|| format!("cannot write to {}", self.home.display()))
    }

    fn drop_undo(&self) -> anyhow::Result<()> {
        let dropped = fs::rename(self.home.join(UNDO), self.home.join(DRAFT));
        dropped.with_context(|| format!("cannot write to {}", self.home.display()))
    }

    /// It only renames and removes, which a full disk allows, and can be cut short and begun again.
    fn undo(&self) -> anyhow::Result<()> {
        let folder = self.home.join(UNDO);
        let undo = || {
            for entry in fs::read_dir(&folder)?.collect::<Result<Vec<_>, _>>()? {
                let (kept, path) = (entry.path(), self.folder().join(entry.file_name()));
                let old = fs::read(&kept)?;
                if fs::read(&path).unwrap_or_default() == old {
                    continue;
                }
                match old.is_empty() {
                    true => fs::remove_file(path)?,
                    false => fs::rename(kept, path)?,
                }
            }
            fs::remove_dir_all(&folder)
        };
        undo().with_context(|| format!("cannot put back the packs in {}", folder.display()))
    }
}
