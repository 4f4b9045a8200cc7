//! A copy of a pack under a new name, with a copy of `std` inside it, linked by `path`.

use std::path::Path;

use crate::{Pack, Packs};
use anyhow::Context;

use crate::tools::library::bundle::{self, Files};

const STD: &str = "std";

pub fn files(name: &str, original: &Pack, packs: &Packs, folder: &Path) -> anyhow::Result<Files> {
    let mut files = bundle::portable(original)?;
    // Every pack knows `std` by that name, so a copy of it alone is of use only if it keeps it.
    if original.name() == STD {
        return Ok(files);
    }
    for path in original.files().filter(|path| *path != bundle::MANIFEST) {
        let text = rename(
            original.text(path).unwrap_or_default(),
            original.name(),
            name,
        );
        files.insert(path.to_owned(), text.into());
    }
    let mut lines = vec![(STD, super::linked("1", STD))];
    for needed in packs
        .iter()
        .filter(|it| !it.is_root() && it.name() != STD && it.folder().is_some())
    {
        lines.push((needed.name(), super::dependency(needed, folder)?));
    }
    bundle::edit_manifest(&mut files, |manifest| {
        manifest["name"] = toml_edit::value(name);
        let dependencies = manifest
            .entry("dependencies")
            .or_insert_with(toml_edit::table);
        for (needed, line) in lines {
            dependencies[needed] = line;
        }
    })?;
    let std = bundle::portable(packs.get(STD).context("`std` was not loaded")?)?;
    files.extend(
        std.into_iter()
            .map(|(path, bytes)| (format!("{STD}/{path}"), bytes)),
    );
    Ok(files)
}

/// Follows the pack's new name in the full names that its files use, such as `"td.chem_buff"`.
fn rename(text: &str, old: &str, new: &str) -> String {
    ["\"", "'", "`", "--set ", "--without "]
        .iter()
        .fold(text.to_owned(), |text, before| {
            text.replace(&format!("{before}{old}."), &format!("{before}{new}."))
        })
}
