//! A pack's files on their way to a zip, the store or a new folder.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use crate::packs::bundled::{FOLDER, FORMAT, MARKER};
use crate::{AtomicFile, Diagnostic, Pack};
use anyhow::{Context, bail};
use toml_edit::DocumentMut;
use zip::write::SimpleFileOptions;

pub const MANIFEST: &str = "mod.toml";

pub type Files = BTreeMap<String, Vec<u8>>;

/// The files of `pack` as others should get them: in UTF-8 with LF line ends, and with no `path`
/// in the manifest, since that names a folder on the author's machine.
pub fn portable(pack: &Pack) -> anyhow::Result<Files> {
    let mut files = pack.contents()?;
    for path in pack.files() {
        files.insert(path.to_owned(), pack.text(path).unwrap_or_default().into());
    }
    edit_manifest(&mut files, drop_paths)?;
    Ok(files)
}

/// Makes `files` a bundle, if they are not one yet, and puts another pack in.
pub fn add(files: &mut Files, name: &str, other: Files) -> anyhow::Result<()> {
    let is_in_the_way = |path: &String| {
        let top = path.split('/').next();
        top.is_some_and(|it| it.eq_ignore_ascii_case(FOLDER))
    };
    if !files.contains_key(MARKER) && files.keys().any(is_in_the_way) {
        let message = format!("the pack has its own `{FOLDER}`, where a bundle keeps other packs");
        bail!(Diagnostic::error(message).help("rename it"));
    }
    files.insert(MARKER.to_owned(), format!("format = {FORMAT}\n").into());
    let inside = |(path, bytes)| (format!("{FOLDER}/{name}/{path}"), bytes);
    files.extend(other.into_iter().map(inside));
    Ok(())
}

/// Changes the manifest, keeping its comments and layout.
pub fn edit_manifest(files: &mut Files, edit: impl FnOnce(&mut DocumentMut)) -> anyhow::Result<()> {
    let text = files
        .get_mut(MANIFEST)
        .context("the pack has no manifest")?;
    let mut manifest: DocumentMut = str::from_utf8(text)?.parse()?;
    edit(&mut manifest);
    *text = manifest.to_string().into();
    Ok(())
}

fn drop_paths(manifest: &mut DocumentMut) {
    let dependencies = manifest.as_table_mut().get_mut("dependencies");
    let dependencies = dependencies.and_then(|it| it.as_table_like_mut());
    for (_, dependency) in dependencies.into_iter().flat_map(|it| it.iter_mut()) {
        if let Some(keys) = dependency.as_table_like_mut()
            && keys.remove("path").is_some()
        {
            keys.entry("version").or_insert(toml_edit::value("*"));
            keys.fmt();
        }
    }
}

/// The same files always give the same bytes: no times, owners or modes of this machine go in.
pub fn zip(files: &Files) -> anyhow::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(zip::CompressionMethod::Deflated)
        .last_modified_time(zip::DateTime::default())
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        AtomicFile::create(path)?.commit(bytes)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
