//! What can be made of a pack that does not load, so that one fault hides no other.

use std::path::Path;
use std::sync::Arc;

use super::manifest::{MANIFEST, Manifest};
use super::{Pack, bundled, gather, text};
use crate::packs::error::Diagnostic;

/// As much of a pack as can be read. It is for reporting problems, and not for play.
#[derive(Debug)]
#[non_exhaustive]
pub struct Salvage {
    /// Its readable files, under what is sound in its manifest.
    pub pack: Pack,
    /// Whether it has all its files, dependencies and settings. If not, loading it would report
    /// problems that only follow from the loss.
    pub is_complete: bool,
    /// Why files were left out.
    pub problems: Vec<Diagnostic>,
}

impl Pack {
    /// Reads a folder or a zip despite faults in its manifest or its encodings. `None` if it is no
    /// pack at all, or is one for a newer API.
    pub fn salvage(path: impl AsRef<Path>) -> Option<Salvage> {
        let (files, origin, label) = gather(path.as_ref()).ok()?;
        let (files, bundled) = bundled::split(files, &origin, &label).ok()?;
        let manifest = text::decode(files.get(MANIFEST)?, &label, MANIFEST, &mut Vec::new());
        let (manifest, is_complete) = Manifest::salvage(&label, &manifest.unwrap_or_default())?;
        let sound = Arc::new(text::Text::new(manifest.text.to_string()));
        let (mut pack, mut problems) = Self::decode(files, manifest, origin);
        (Arc::make_mut(&mut pack.content).texts).insert(MANIFEST.to_owned(), sound);
        let is_elsewhere =
            |it: &Diagnostic| it.location.as_ref().is_none_or(|at| at.file != MANIFEST);
        problems.retain(|it| it.is_error() && is_elsewhere(it));
        Some(Salvage {
            pack: Self { bundled, ..pack },
            is_complete: is_complete && problems.is_empty(),
            problems,
        })
    }
}
