//! What can be made of a pack that does not load, so that one fault hides no other.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::files::Role;
use super::manifest::{MANIFEST, Manifest};
use super::{Content, Pack, gather, text};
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
        let manifest = text::decode(files.get(MANIFEST)?, &label, MANIFEST, &mut Vec::new());
        let (manifest, is_complete) = Manifest::salvage(&label, &manifest.unwrap_or_default())?;
        let (mut texts, mut problems, mut warnings) = (BTreeMap::new(), Vec::new(), Vec::new());
        let is_read = |path: &str| Role::of(path).is_some_and(|role| role != Role::Manifest);
        for (path, bytes) in files.iter().filter(|(path, _)| is_read(path)) {
            match text::decode(bytes, &manifest.name, path, &mut warnings) {
                Ok(text) => drop(texts.insert(path.to_owned(), text.into())),
                Err(error) => problems.push(error),
            }
        }
        texts.insert(MANIFEST.to_owned(), manifest.text.clone());
        let content = Content {
            manifest,
            files,
            texts,
            warnings,
        };
        Some(Salvage {
            pack: Self {
                content: Arc::new(content),
                origin,
                is_root: false,
                dependencies: Vec::new(),
            },
            is_complete: is_complete && problems.is_empty(),
            problems,
        })
    }
}
