//! A copy of a pack under a new name, with copies of `std` and of its bundled packs inside it, linked by `path`.

use std::path::Path;

use crate::{Pack, Packs};

use crate::tools::library::shipping::{self, Files};
use crate::tools::library::store::place_of;

const STD: &str = "std";

pub fn files(name: &str, original: &Pack, packs: &Packs, folder: &Path) -> anyhow::Result<Files> {
    let mut files = shipping::portable(original)?;
    // Every pack knows `std` by that name, so a copy of it alone is of use only if it keeps it.
    if original.name() == STD {
        return Ok(files);
    }
    for path in original.files().filter(|path| *path != shipping::MANIFEST) {
        let text = rename(
            original.text(path).unwrap_or_default(),
            original.name(),
            name,
        );
        files.insert(path.to_owned(), text.into());
    }
    let (mut lines, mut inside) = (Vec::new(), Vec::new());
    for needed in packs.iter().filter(|it| !it.is_root()) {
        let is_in_a_bundle = |pack: &Pack| pack.bundled().iter().any(|it| it.key() == needed.key());
        // No `path` can lead into a zip.
        if needed.name() == STD || needed.folder().is_none() && packs.iter().any(is_in_a_bundle) {
            let range = super::range_of(needed)?;
            lines.push((needed.name(), super::linked(&range, needed.name())));
            inside.push(needed);
        } else if place_of(needed).is_some() {
            lines.push((needed.name(), super::dependency(needed, folder)?));
        }
    }
    shipping::edit_manifest(&mut files, |manifest| {
        manifest["name"] = toml_edit::value(name);
        let dependencies = manifest
            .entry("dependencies")
            .or_insert_with(toml_edit::table);
        for (needed, line) in lines {
            dependencies[needed] = line;
        }
    })?;
    for pack in inside {
        let theirs = shipping::portable(pack)?.into_iter();
        files.extend(theirs.map(|(path, bytes)| (format!("{}/{path}", pack.name()), bytes)));
    }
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
