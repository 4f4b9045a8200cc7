//! The packs that the user has installed.
//!
//! Each is one zip, `packs/NAME.zip` under `BREVET_HOME`, so an install or upgrade is one rename:
//! it happens whole or not at all. The file `format` beside that folder versions the layout.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;

use crate::Error;
use anyhow::Context;

use super::bundle;
use crate::tools::terminal;

const FORMAT: u32 = 1;

pub struct Store {
    home: PathBuf,
}

impl Store {
    /// `None` if the user has no data folder and has not named one. Nothing is created.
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
            _ => Ok(Some(Self { home })),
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
        lock().with_context(|| format!("cannot lock {}", self.home.display()))
    }

    pub fn put(&self, name: &str, zip: &[u8]) -> anyhow::Result<()> {
        let format = self.home.join("format");
        if !format.exists() {
            bundle::write_whole(&format, format!("{FORMAT}\n").as_bytes())?;
        }
        bundle::write_whole(&self.path(name), zip)
    }
}
