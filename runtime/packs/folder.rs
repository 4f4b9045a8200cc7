//! Reads a pack from a folder.
//!
//! A load looks only at the layout's own files, so logs, saves and artwork cost it nothing.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::bundled;
use super::files::{self, Files, MAX_FILES, MAX_PATH, Role};
use super::manifest::MANIFEST;
use crate::packs::error::{Diagnostic, Error, Location};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// The files that have a [`Role`].
    Sources,
    Everything,
}

/// `root` is [`canonical`].
pub(super) fn read(root: &Path, scope: Scope) -> Result<Files, Error> {
    let mut files = Files::default();
    for (name, path) in list(root, scope)? {
        files.add(&name, read_up_to(&path, files.room() + 1)?)?;
    }
    Ok(files)
}

pub(super) fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(io_error(path))?;
    Ok(bytes)
}

/// Each file's path inside the pack and on the disk, sorted.
pub(super) fn list(root: &Path, scope: Scope) -> Result<Vec<(String, PathBuf)>, Error> {
    let mut found = Vec::new();
    let mut folders = vec![(String::new(), root.to_owned())];
    let mut seen = 0;
    while let Some((prefix, folder)) = folders.pop() {
        for path in children(&folder).map_err(io_error(&folder))? {
            let own = path.file_name().unwrap_or_default().to_string_lossy();
            let name = format!("{prefix}{own}");
            let is_folder = path.is_dir();
            if files::is_litter(&own) || !is_wanted(&name, &path, is_folder, scope) {
                continue;
            }
            check_link(root, &name, &path)?;
            // Folders count too, so that links which lead round in a ring come to an end.
            seen += 1;
            if seen > 2 * MAX_FILES {
                return Err(files::too_many().into());
            }
            if is_folder && name.len() <= MAX_PATH {
                folders.push((format!("{name}/"), path));
            } else if path.is_file() {
                found.push((name, path));
            } else {
                let error = Diagnostic::error("this is not a file that can be read");
                return Err(error.at(Location::new("", &name, None)).into());
            }
        }
    }
    found.sort();
    Ok(found)
}

fn is_wanted(name: &str, path: &Path, is_folder: bool, scope: Scope) -> bool {
    if name == bundled::FOLDER && path.parent().is_some_and(bundled::is_bundle) {
        return false;
    }
    if is_folder {
        let top = name.split('/').next().unwrap_or(name);
        return files::is_layout_folder(top) || scope == Scope::Everything && !is_pack(path);
    }
    scope == Scope::Everything
        || Role::of(&files::standard_case(name)).is_some()
        // Notepad adds this ending unseen, and the message about it needs the name.
        || name.eq_ignore_ascii_case("mod.toml.txt")
}

/// A link out of the pack would let a stranger's pack quote, run or ship the user's own files.
pub(super) fn check_link(root: &Path, name: &str, path: &Path) -> Result<(), Diagnostic> {
    if !path.is_symlink() {
        return Ok(());
    }
    let why = match canonical(path) {
        Ok(target) if path.starts_with(&target) => "to a folder that it is in",
        Ok(target) if target.starts_with(root) => return Ok(()),
        Ok(_) => "that leads outside the pack",
        Err(_) => "that leads nowhere",
    };
    Err(Diagnostic::error(format!("this is a link {why}"))
        .at(Location::new("", name, None))
        .help("copy the file in, or depend on the pack that has it"))
}

/// What a folder holds, sorted.
pub(super) fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Whether this is a folder with a manifest, in any letter case.
pub(super) fn is_pack(folder: &Path) -> bool {
    let is_manifest = |entry: fs::DirEntry| entry.file_name().eq_ignore_ascii_case(MANIFEST);
    folder.join(MANIFEST).is_file()
        || fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(is_manifest))
}

/// The one absolute name of a path that exists, without the `\\?\` that Windows puts before a drive.
///
/// # Errors
/// [`Error::Io`] if there is no such path, or a link in it cannot be followed.
pub fn canonical(path: &Path) -> Result<PathBuf, Error> {
    // Some virtual drives cannot say. A path with no link in it needs no help.
    let without_links = |error| {
        let whole = std::path::absolute(path).ok();
        let is_plain = |it: &PathBuf| it.exists() && !it.ancestors().any(Path::is_symlink);
        whole
            .filter(|it| cfg!(windows) && is_plain(it))
            .ok_or(error)
    };
    let whole = (fs::canonicalize(path).or_else(without_links)).map_err(io_error(path))?;
    let plain = whole.to_str().and_then(|it| it.strip_prefix(r"\\?\"));
    let plain = plain.filter(|it| it.as_bytes().get(1) == Some(&b':'));
    Ok(plain.map(PathBuf::from).unwrap_or(whole))
}

pub(super) fn io_error(path: &Path) -> impl FnOnce(io::Error) -> Error + '_ {
    |source| Error::Io {
        path: path.to_owned(),
        source,
    }
}
