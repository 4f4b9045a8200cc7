//! The packs that a bundle carries: each a folder in `bundled/`, beside a file that gives the format.
//!
//! They are folders, and not zips inside the zip, so a bundle is read and checked as one archive
//! under one set of limits, and still runs once it has been unpacked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{self, Files};
use super::folder::{self, Scope};
use super::{Data, Origin, Pack, label_errors, text};
use crate::packs::error::{Diagnostic, Error, Location};

pub(crate) const FOLDER: &str = "bundled";
/// Without it, a folder of that name is the pack's own business.
pub(crate) const MARKER: &str = "bundled/bundle.toml";
pub(crate) const FORMAT: i64 = 1;

/// A pack's own files, and the packs that came with it. `label` stands for it in messages.
pub(super) fn split(
    files: Files,
    origin: &Origin,
    label: &str,
) -> Result<(Files, Arc<[Pack]>), Error> {
    let (own, packs) = match (origin, files.get(MARKER)) {
        (Origin::Folder(root), _) if is_bundle(root) => (files, read_folders(root, label)?),
        (_, Some(marker)) => {
            check_format(marker, label)?;
            divide(files, origin, label)?
        }
        _ => return Ok((files, Arc::default())),
    };
    let mut by_key = BTreeMap::new();
    for pack in packs {
        if let Some(twin) = by_key.insert(pack.key(), pack) {
            let message = format!("the bundle holds `{}` twice", twin.name());
            return Err(faulty(label, FOLDER, &message));
        }
    }
    Ok((own, by_key.into_values().collect()))
}

/// Which of two bundles' copies of a pack is to serve: one that fits all the packs in `bundles`, or else
/// the newer.
pub(crate) fn is_better<'a>(
    copy: &Pack,
    other: &Pack,
    bundles: impl IntoIterator<Item = &'a Pack> + Clone,
) -> bool {
    let fits = |pack: &Pack| {
        let (key, all) = (pack.key(), unfolded(bundles.clone()));
        let mut wanted = all.flat_map(|it| &it.manifest().dependencies);
        wanted.all(|it| it.key != key || it.accepts(&pack.manifest().version))
    };
    match (copy.is_newer_than(other), other.is_newer_than(copy)) {
        (true, _) => fits(copy) || !fits(other),
        (_, true) => fits(copy) && !fits(other),
        _ => false,
    }
}

/// These packs, and all that they bundle.
pub(crate) fn unfolded<'a>(
    bundles: impl IntoIterator<Item = &'a Pack>,
) -> impl Iterator<Item = &'a Pack> {
    (bundles.into_iter()).flat_map(|it| it.bundled().iter().chain([it]))
}

/// Whether this folder is a bundle that has been unpacked.
pub(super) fn is_bundle(root: &Path) -> bool {
    root.join(MARKER).is_file()
}

/// What lies beside the marker of an unpacked bundle.
pub(super) fn entries(root: &Path) -> Vec<PathBuf> {
    let paths = is_bundle(root).then(|| folder::children(&root.join(FOLDER)));
    let mut paths = paths.and_then(Result::ok).unwrap_or_default();
    paths.retain(|it| !it.ends_with(MARKER) && !files::is_litter(&name_of(it)));
    paths
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn read_folders(root: &Path, label: &str) -> Result<Vec<Pack>, Error> {
    let check_link = |name: &str| {
        let checked = folder::check_link(root, name, &root.join(name));
        checked.map_err(|error| label_errors(error.into(), label))
    };
    [FOLDER, MARKER].into_iter().try_for_each(check_link)?;
    check_format(
        &folder::read_up_to(&root.join(MARKER), files::MAX_BYTES)?,
        label,
    )?;
    let read = |path: PathBuf| {
        let name = format!("{FOLDER}/{}", name_of(&path));
        check_link(&name)?;
        if !path.is_dir() {
            return Err(not_a_folder(label, &name));
        }
        if is_bundle(&path) {
            return Err(nested(label, &name));
        }
        let label = format!("{label}/{name}");
        let files = folder::read(&path, Scope::Sources).map_err(|it| label_errors(it, &label))?;
        Pack::new(files, Origin::Folder(path), &label)
    };
    entries(root).into_iter().map(read).collect()
}

fn divide(files: Files, origin: &Origin, label: &str) -> Result<(Files, Vec<Pack>), Error> {
    let (mut own, mut others) = (Files::default(), BTreeMap::<String, Files>::new());
    for (path, bytes) in files.into_map().into_iter().filter(|it| it.0 != MARKER) {
        match Vec::from_iter(path.splitn(3, '/'))[..] {
            [FOLDER, name, MARKER] => return Err(nested(label, &format!("{FOLDER}/{name}"))),
            [FOLDER, name, inside] => others.entry(name.into()).or_default().add(inside, bytes)?,
            [FOLDER, _] => return Err(not_a_folder(label, &path)),
            _ => own.add(&path, bytes)?,
        }
    }
    let read =
        |(name, files)| Pack::new(files, origin.clone(), &format!("{label}/{FOLDER}/{name}"));
    Ok((own, others.into_iter().map(read).collect::<Result<_, _>>()?))
}

fn check_format(marker: &[u8], label: &str) -> Result<(), Error> {
    let text = text::decode(marker, label, MARKER, &mut Vec::new())?;
    let data = Data::parse(label, MARKER, &text)?;
    match data.get("format").and_then(|it| it.to_value().as_whole()) {
        Some(FORMAT) => Ok(()),
        Some(newer) if newer > FORMAT => {
            let error = Diagnostic::error(format!(
                "this bundle has format {newer}, and this version of Brevet reads format {FORMAT}"
            ));
            Err(data
                .blame(&["format"], error.help("upgrade to a newer Brevet"))
                .into())
        }
        _ => Err(faulty(
            label,
            MARKER,
            &format!("this file should say `format = {FORMAT}`"),
        )),
    }
}

fn not_a_folder(label: &str, path: &str) -> Error {
    faulty(
        label,
        path,
        "a bundle holds each pack as a folder, and this is a file",
    )
}

fn nested(label: &str, path: &str) -> Error {
    faulty(label, path, "a bundle cannot hold another bundle")
}

fn faulty(label: &str, path: &str, message: &str) -> Error {
    let error = Diagnostic::error(message).at(Location::new(label, path, None));
    error
        .help("make the bundle again, with `pack --bundle`")
        .into()
}
