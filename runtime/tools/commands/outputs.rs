//! Keeps a slip of the keyboard, such as `--log my-pack/medic.lua`, from costing anyone a file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::AtomicFile;
use crate::packs::canonical;
use anyhow::{Context, bail};

/// A kind of file that the command writes, and so may replace.
pub struct Kind {
    pub name: &'static str,
    /// Recognises one by its first bytes.
    pub begins: fn(&str) -> bool,
    /// Whether it is written bit by bit, so that a pipe or a terminal will do.
    pub streamed: bool,
}

pub const LOG: Kind = Kind {
    name: "a log",
    begins: |start| {
        let rest = start.strip_prefix("{\"tick\":").unwrap_or_default();
        let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        rest.starts_with(",\"event\":\"")
    },
    streamed: true,
};

pub const SAVE: Kind = Kind {
    name: "a save",
    begins: |start| start.starts_with("{\"brevet_save\":"),
    streamed: false,
};

/// Passes a path that can be written, and is new, empty or an earlier file of the same kind.
pub fn check(flag: &str, path: &Path, kind: &Kind) -> anyhow::Result<()> {
    let shown = path.display();
    match fs::metadata(path) {
        Err(_) if resolved(path).is_none() => {
            bail!("{flag} cannot write {shown}: its folder does not exist");
        }
        Ok(found) if found.is_dir() || !found.is_file() && !kind.streamed => {
            bail!("{flag} needs a file, and {shown} is not one");
        }
        _ => check_ours(flag, path, kind)?,
    }
    // A stream is opened before the battle anyway.
    if !kind.streamed {
        AtomicFile::create(path).with_context(|| format!("{flag} cannot write {shown}"))?;
    }
    Ok(())
}

/// Refuses a file that holds anything but this kind, whatever its name.
pub fn check_ours(flag: &str, path: &Path, kind: &Kind) -> anyhow::Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let (shown, name, mut start) = (path.display(), kind.name, Vec::new());
    (File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)))
        .with_context(|| format!("cannot read {shown}"))?;
    let start = String::from_utf8_lossy(&start);
    if start.is_empty() || (kind.begins)(start.trim_start_matches('\u{feff}')) {
        return Ok(());
    }
    bail!("{flag} would overwrite {shown}, which is not {name}; choose another file, or delete it")
}

pub fn same_file(one: &Path, other: &Path) -> bool {
    resolved(one).is_some_and(|one| Some(one) == resolved(other))
}

/// The real place of a file, which need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    canonical(path).ok().or_else(|| {
        let folder = canonical(std::path::absolute(path).ok()?.parent()?).ok()?;
        folder.is_dir().then_some(folder.join(path.file_name()?))
    })
}
