//! Reads a pack from a zip, as people make them.
//!
//! Nothing is unpacked to the disk. Names and stated sizes are checked before any entry is
//! inflated, and inflating stops at the limit whatever the sizes claimed.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::files::{self, Files, MAX_BYTES, MAX_FILES};
use super::folder::io_error;
use super::manifest::MANIFEST;
use crate::packs::error::{Diagnostic, Error};

type Archive = ZipArchive<BufReader<File>>;

/// Folders and litter are entries too: macOS adds one for every file.
const MAX_ENTRIES: usize = 4 * MAX_FILES;

pub(super) fn read(path: &Path) -> Result<Files, Error> {
    if !path.is_file() {
        return Err(Diagnostic::error("this is neither a folder nor a zip").into());
    }
    let file = File::open(path).map_err(io_error(path))?;
    if file.metadata().map_err(io_error(path))?.len() > 2 * MAX_BYTES {
        return Err(files::too_large().into());
    }
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| {
        Diagnostic::error(format!("this is not a zip, or it is damaged ({error})"))
            .help("a pack is a zip, or a folder that holds a `mod.toml`; a saved game goes after `--resume`")
    })?;
    let entries = entries(&archive)?;
    let wrapper = wrapper(&entries)?;
    let mut files = Files::default();
    for (index, name) in &entries {
        if let Some(inside) = name.strip_prefix(wrapper) {
            let bytes = inflate(&mut archive, *index, files.room());
            files.add(inside, bytes.map_err(|error| damaged(name, &error))?)?;
        }
    }
    Ok(files)
}

/// The index and clean name of each file that is not litter.
fn entries(archive: &Archive) -> Result<Vec<(usize, String)>, Diagnostic> {
    if archive.len() > MAX_ENTRIES {
        return Err(files::too_many());
    }
    let mut entries = Vec::new();
    let mut bytes = 0_u64;
    let mut manifests = Vec::new();
    for entry in (0..archive.len()).filter_map(|index| archive.by_index_data(index).ok()) {
        let name = entry.name().unwrap_or_default();
        if name
            .to_ascii_lowercase()
            .ends_with(&format!("\\{MANIFEST}"))
        {
            manifests.push(name.into_owned());
        }
    }
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index);
        let entry = entry.map_err(|error| damaged("an entry", &error))?;
        // Many tools write UTF-8 names without saying so.
        let written = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => {
                let name = entry.name().map_err(|error| damaged("a name", &error))?;
                legacy_name(&name, &manifests)
            }
        };
        let name = files::enclosed(&written)?;
        if entry.is_symlink() {
            return Err(Diagnostic::error(format!("`{name}` is a link"))
                .help("a zipped pack holds only files and folders"));
        }
        if entry.is_dir() || written.ends_with('\\') || name.split('/').any(files::is_litter) {
            continue;
        }
        if entry.encrypted() {
            return Err(Diagnostic::error(format!("`{name}` is encrypted"))
                .help("zip the pack again without a password"));
        }
        bytes = bytes.saturating_add(entry.size());
        entries.push((index, name));
    }
    if archive.has_duplicate_names() {
        return Err(
            Diagnostic::error("two of its entries collide: they have the same name")
                .help("make the zip afresh"),
        );
    }
    match (entries.len() > MAX_FILES, bytes > MAX_BYTES) {
        (true, _) => Err(files::too_many()),
        (_, true) => Err(files::too_large()),
        _ => Ok(entries),
    }
}

/// A name that is not UTF-8, which the zip format has as code page 437, a character to a byte.
///
/// In the code pages of Japan and China the second byte of a character may be that of `\` or `|`.
/// Such a backslash parts folders only on the way to one of the `manifests`.
fn legacy_name(name: &str, manifests: &[String]) -> String {
    let mend = |(at, character): (usize, char)| {
        let before = &name[..at];
        let is_second_byte = before.ends_with(|it: char| !it.is_ascii());
        let is_wrapper = || manifests.iter().any(|it| it.starts_with(&name[..=at]));
        match character {
            '\\' if is_second_byte && !is_wrapper() => '＼',
            '|' if is_second_byte => '｜',
            other => other,
        }
    };
    name.char_indices().map(mend).collect()
}

/// The folders around the manifest that is nearest the top, such as `my-pack-main/`.
fn wrapper(entries: &[(usize, String)]) -> Result<&str, Diagnostic> {
    let mut wrappers: Vec<&str> = entries
        .iter()
        .map(|(_, name)| name.split_at(name.rfind('/').map_or(0, |at| at + 1)))
        .filter(|(_, file)| file.eq_ignore_ascii_case(MANIFEST))
        .map(|(folder, _)| folder)
        .collect();
    let depth = |folder: &str| folder.matches('/').count();
    wrappers.sort_by_key(|folder| (depth(folder), *folder));
    wrappers.dedup();
    let first = wrappers.first().copied().unwrap_or_default();
    match wrappers.iter().find(|other| !other.starts_with(first)) {
        Some(other) => Err(Diagnostic::error(format!(
            "it holds more than one pack: `{first}` and `{other}`"
        ))
        .help("zip each pack by itself")),
        None => Ok(first),
    }
}

/// Reads one byte past `room` at most, which is enough for the pack to be refused.
fn inflate(archive: &mut Archive, index: usize, room: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    archive
        .by_index(index)?
        .take(room + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn damaged(what: &str, error: &dyn std::error::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot unpack {what}: {error}"))
        .help("get a fresh copy, or zip the pack again with ordinary (deflate) compression")
}
