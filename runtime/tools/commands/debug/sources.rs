//! Which script an editor's source is, and back.

use std::path::{Path, PathBuf};

use anyhow::bail;
use dapts::Source;

use super::link::Link;
use crate::Location;
use crate::packs::{canonical, text};
use crate::tools::debug::{Ask, PackFiles, follow_line};

#[derive(Default)]
pub struct Sources {
    packs: Vec<PackFiles>,
    /// The paths by which the editor knows files, which may not be those that the game does.
    known: Vec<(Location, PathBuf)>,
    /// Those that only the game has, by their references less one: each file, and if it is as a
    /// stopped call ran it, that stop's revision.
    referred: Vec<(Location, Option<u64>)>,
}

impl Sources {
    pub fn refresh(&mut self, link: &Link) -> anyhow::Result<()> {
        self.packs = link.ask(Ask::Sources)?;
        Ok(())
    }

    fn files(&self) -> impl Iterator<Item = Location> {
        let of_pack = |pack: &PackFiles| {
            Vec::from_iter(
                pack.files
                    .iter()
                    .map(|it| Location::new(&pack.name, it, None)),
            )
        };
        self.packs.iter().flat_map(of_pack)
    }

    pub fn all(&mut self) -> Vec<Source> {
        let files = Vec::from_iter(self.files());
        files.iter().map(|it| self.source(it, None)).collect()
    }

    /// A source's file, and its text if the editor has that on disk.
    pub fn locate(
        &mut self,
        source: &Source,
        link: &Link,
    ) -> anyhow::Result<(Location, Option<String>)> {
        self.refresh(link)?;
        let given = source
            .path
            .as_deref()
            .filter(|_| source.source_reference.unwrap_or(0) == 0);
        let Some(path) = given.map(Path::new) else {
            // A reference may be left from another session, and its name cannot mislead.
            let name = source.name.as_deref().unwrap_or_default();
            let Some(file) = self.files().find(|it| it.to_string() == name) else {
                bail!("`{name}` is no script of the battle as it is now");
            };
            return Ok((file, None));
        };
        let text = text::read(path, "").ok();
        // A pack that is built in or zipped is not where its copy in the editor is.
        let is_copy = |file: &Location| {
            let ask = Ask::Source {
                file: file.clone(),
                of_stop: false,
            };
            path.ends_with(&file.file) && text.is_some() && link.ask::<String>(ask).ok() == text
        };
        let Some(file) = self
            .in_a_folder(path)
            .or_else(|| self.files().find(is_copy))
        else {
            let packs = Vec::from_iter(self.packs.iter().map(|it| &*it.name)).join(", ");
            bail!("this file is in none of the packs that are loaded: {packs}");
        };
        self.known.retain(|it| it.0 != file);
        self.known.push((file.clone(), path.to_owned()));
        Ok((file, text))
    }

    /// The innermost pack's, since one may lie inside another.
    fn in_a_folder(&self, path: &Path) -> Option<Location> {
        let whole = canonical(path.parent()?).ok()?.join(path.file_name()?);
        let found = self.packs.iter().filter_map(|pack| {
            let inside = whole
                .strip_prefix(canonical(pack.folder.as_ref()?).ok()?)
                .ok()?;
            let parts = Vec::from_iter(inside.iter().map(|it| it.to_string_lossy()));
            Some(Location::new(&pack.name, &parts.join("/"), None))
        });
        found.min_by_key(|it| it.file.len())
    }

    /// `outdated` is the revision of a stop whose call ran the file before it was edited.
    pub fn source(&mut self, at: &Location, outdated: Option<u64>) -> Source {
        let file = Location::new(&at.pack, &at.file, None);
        let known = self
            .known
            .iter()
            .find(|it| it.0 == file)
            .map(|it| it.1.clone());
        let folder = || {
            self.packs
                .iter()
                .find(|it| it.name == at.pack)?
                .folder
                .clone()
        };
        let path =
            known.or_else(|| Some(at.file.split('/').fold(folder()?, |path, it| path.join(it))));
        if let Some(path) = path.filter(|_| outdated.is_none()) {
            return Source {
                name: Some(file.to_string()),
                path: Some(path.to_string_lossy().into_owned()),
                ..Source::default()
            };
        }
        let name = match outdated {
            Some(_) => format!("{file} (before the edit)"),
            None => file.to_string(),
        };
        let wanted = (file, outdated);
        let place = self.referred.iter().position(|it| *it == wanted);
        let place = place.unwrap_or_else(|| {
            self.referred.push(wanted);
            self.referred.len() - 1
        });
        Source {
            name: Some(name),
            source_reference: Some(place as u32 + 1),
            ..Source::default()
        }
    }

    /// Where a line of a running script is in its file, which an edit that was refused has changed.
    pub fn line_on_disk(at: &Location, source: &Source, link: &Link) -> Option<u32> {
        let own = text::read(Path::new(source.path.as_ref()?), "").ok()?;
        let (file, of_stop) = (Location::new(&at.pack, &at.file, None), true);
        let ran: String = link.ask(Ask::Source { file, of_stop }).ok()?;
        Some(follow_line(&ran, &own, at.line?))
    }

    pub fn text(&self, reference: u32, link: &Link) -> anyhow::Result<String> {
        let place = (reference as usize).checked_sub(1);
        let Some((file, stop)) = place.and_then(|it| self.referred.get(it)) else {
            bail!("there is no source with the reference {reference}");
        };
        link.ask(Ask::Source {
            file: file.clone(),
            of_stop: stop.is_some(),
        })
    }
}
