//! Reads the files named by the caller, and the files that they include.
//!
//! An include is a name from an untrusted file. It is followed only to a plain file inside the
//! folder of the file that the caller named, links resolved.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::Serialize;

use brevet::tools::canonical;

use super::Ini;
use super::decode::decode;
use super::parse::{Parsed, parse};
use crate::import::notes::{Place, Topic, quote};

/// Of all files together. The largest mods come to a few megabytes.
const MAX_BYTES: u64 = 16 << 20;
/// Includes tried for each file that the caller names.
const MAX_INCLUDES: usize = 2_000;

/// A file that was read.
#[derive(Clone, Serialize)]
pub struct Source {
    pub file: String,
    pub encoding: &'static str,
    pub included_at: Option<Place>,
}

impl Ini {
    /// Reads files, later over earlier.
    pub fn read(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut ini = Self::default();
        for path in paths {
            ini.read_with_includes(path)?;
        }
        ini.link();
        Ok(ini)
    }

    fn read_with_includes(&mut self, path: &Path) -> anyhow::Result<()> {
        let shown = path.display().to_string();
        if path.is_dir() {
            bail!("{shown} is a folder; name the rules.ini inside it");
        }
        let bytes = self
            .load(path)
            .with_context(|| format!("cannot read {shown}"))?;
        let Some(parsed) = self.add(&shown, &bytes, None) else {
            bail!(
                "{shown} is not a rules.ini: it is not text. If it is an archive, such as a \
                 .mix or .zip file, extract rules.ini or rulesmd.ini from it first"
            );
        };
        if !parsed.has_sections {
            bail!("{shown} is not a rules.ini: it has no [sections]");
        }
        self.follow(path, parsed);
        Ok(())
    }

    fn load(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let room = MAX_BYTES - self.bytes_read;
        let mut bytes = Vec::new();
        File::open(path)?.take(room + 1).read_to_end(&mut bytes)?;
        self.bytes_read += room.min(bytes.len() as u64);
        if bytes.len() as u64 > room {
            let limit = MAX_BYTES >> 20;
            let problem = format!("the input comes to over {limit} MiB, so it is not a rules.ini");
            return Err(io::Error::other(problem));
        }
        Ok(bytes)
    }

    /// Adds a file's contents; `None` if they are not text.
    fn add(&mut self, file: &str, bytes: &[u8], included_at: Option<Place>) -> Option<Parsed> {
        let (text, encoding) = decode(bytes)?;
        self.sources.push(Source {
            file: file.to_owned(),
            encoding,
            included_at,
        });
        Some(parse(self, file.into(), &text))
    }

    /// Reads the includes depth first, so that each overrides the file that names it.
    fn follow(&mut self, top: &Path, parsed: Parsed) {
        let mut includes = Includes {
            folder: top.parent().unwrap_or(top).to_owned(),
            read: canonical(top).into_iter().collect(),
            pending: Vec::new(),
        };
        includes.queue(top, parsed);
        for tried in 0.. {
            let Some((name, place, includer)) = includes.pending.pop() else {
                return;
            };
            if tried == MAX_INCLUDES {
                let message = format!("includes past the first {MAX_INCLUDES} are not read");
                return self.notes.add(Topic::Include, &place, message);
            }
            let outcome = includes.find(&name, &includer).and_then(|path| {
                let bytes = self.load(&path).map_err(unreadable)?;
                let parsed = self.add(&path.display().to_string(), &bytes, Some(place.clone()));
                includes.queue(&path, parsed.ok_or("is not text")?);
                Ok(())
            });
            if let Err(problem) = outcome {
                let message = format!("the include {} {problem}", quote(&name));
                self.notes.add(Topic::Include, &place, message);
            }
        }
    }
}

struct Includes {
    /// Empty for the current folder, so that files are shown as the caller would write them.
    folder: PathBuf,
    read: HashSet<PathBuf>,
    /// Names yet to read, the next one last, each with the folder of the file that names it.
    pending: Vec<(String, Place, PathBuf)>,
}

impl Includes {
    fn queue(&mut self, includer: &Path, parsed: Parsed) {
        let folder = includer.parent().unwrap_or(includer);
        let named = parsed.includes.into_iter().rev();
        self.pending
            .extend(named.map(|(name, place)| (name, place, folder.to_owned())));
    }

    /// The games look in their own folder; beside the including file is the other natural place.
    fn find(&mut self, name: &str, includer: &Path) -> Result<PathBuf, String> {
        const OUTSIDE: &str = "is outside the file's folder; copy it in, or name it in the command";
        let name = name.trim_matches('"');
        if name.starts_with(['/', '\\']) || name.contains(':') {
            return Err(OUTSIDE.into());
        }
        let nested = includer.strip_prefix(&self.folder).unwrap_or(Path::new(""));
        let candidates = [Path::new(""), nested].map(|start| descend(start, name));
        if candidates.iter().all(Option::is_none) {
            return Err(OUTSIDE.into());
        }
        let path = (candidates.iter().flatten())
            .find_map(|inner| any_case(&self.folder, inner))
            .ok_or("was not found")?;
        let real = |path| canonical(path).map_err(|error| format!("cannot be read: {error}"));
        let (real, folder) = (real(&path)?, real(or_current(&self.folder))?);
        if !real.starts_with(folder) {
            return Err(OUTSIDE.into());
        }
        if !real.is_file() {
            return Err("is not a file".into());
        }
        if !self.read.insert(real) {
            return Err("was read already".into());
        }
        Ok(path)
    }
}

fn unreadable(error: io::Error) -> String {
    format!("cannot be read: {error}")
}

/// Follows `name` from `start` without touching the disk; `None` if it climbs out.
fn descend(start: &Path, name: &str) -> Option<PathBuf> {
    let mut path = start.to_owned();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            _ => path.push(part),
        }
    }
    Some(path)
}

/// Mods are made on Windows, where file names ignore case.
fn any_case(folder: &Path, inner: &Path) -> Option<PathBuf> {
    inner.iter().try_fold(folder.to_owned(), |folder, part| {
        let exact = folder.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let entries = fs::read_dir(or_current(&folder)).ok()?;
        let names = entries.flatten().map(|entry| entry.file_name());
        let name = names.filter(|name| name.eq_ignore_ascii_case(part)).min()?;
        Some(folder.join(name))
    })
}

fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}
