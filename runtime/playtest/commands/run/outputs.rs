//! Keeps a slip of the keyboard, such as `--log my-pack/medic.lua`, from costing anyone a file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

/// A kind of file that the command writes, and so may replace.
pub struct Kind {
    pub name: &'static str,
    /// A file with one of these is of this kind, whatever it holds.
    pub extensions: &'static [&'static str],
    /// Recognises one by its first bytes.
    pub begins: fn(&str) -> bool,
    /// Whether it is written bit by bit, so that a pipe or a terminal will do.
    pub streamed: bool,
}

pub const LOG: Kind = Kind {
    name: "a log",
    extensions: &["jsonl", "log"],
    begins: |start| start.starts_with("{\"tick\":"),
    streamed: true,
};

pub const SAVE: Kind = Kind {
    name: "a save",
    extensions: &["save", "sav"],
    begins: |start| start.starts_with("{\"brevet_save\":"),
    streamed: false,
};

/// Passes a new file in a folder that exists, an empty file, and an earlier one of the same kind.
pub fn check(flag: &str, path: &Path, kind: &Kind) -> anyhow::Result<()> {
    let shown = path.display();
    let Ok(found) = fs::metadata(path) else {
        if resolved(path).is_none() {
            bail!("{flag} cannot write {shown}: its folder does not exist");
        }
        return Ok(());
    };
    if !found.is_file() {
        if kind.streamed && !found.is_dir() {
            return Ok(());
        }
        bail!("{flag} needs a file, and {shown} is not one");
    }
    let mut start = Vec::new();
    (File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)))
        .with_context(|| format!("cannot read {shown}"))?;
    let named_so = (path.extension()).is_some_and(|it| {
        kind.extensions
            .iter()
            .any(|ours| it.eq_ignore_ascii_case(ours))
    });
    if start.is_empty() || named_so || (kind.begins)(&String::from_utf8_lossy(&start)) {
        return Ok(());
    }
    let name = kind.name;
    bail!("{flag} would overwrite {shown}, which is not {name}; choose another file, or delete it")
}

pub fn same_file(one: &Path, other: &Path) -> bool {
    resolved(one).is_some_and(|one| Some(one) == resolved(other))
}

/// The real place of a file, which need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        let folder = std::path::absolute(path)
            .ok()?
            .parent()?
            .canonicalize()
            .ok()?;
        folder.is_dir().then_some(folder.join(path.file_name()?))
    })
}
