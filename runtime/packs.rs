//! Packs: a manifest, scripts and data, from a folder, a zip or memory.
//!
//! A pack is read once and never touches the disk again, so a load sees one moment's files and a
//! running program is safe from later edits. Every source gives the same [`files::Files`], which is
//! why a folder and its zip act alike on every system.

#[cfg(feature = "zip")]
mod archive;
pub(crate) mod bundled;
mod data;
pub(crate) mod error;
pub(crate) mod file;
mod files;
mod finder;
mod folder;
mod manifest;
mod order;
mod resolve;
mod salvage;
mod set;
mod setting;
mod shelf;
pub(crate) mod text;
pub(crate) mod value;
#[cfg(feature = "watch")]
mod watch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use data::Data;
pub(crate) use files::GAME;
#[cfg(feature = "tools")]
pub(crate) use files::is_device;
pub use finder::Finder;
#[cfg(feature = "tools")]
pub use folder::canonical;
#[cfg(feature = "tools")]
pub(crate) use resolve::recall::Sought;
pub use salvage::Salvage;
pub use set::{FileChange, Packs};
pub(crate) use setting::Setting;
#[cfg(feature = "tools")]
pub(crate) use shelf::may_be_pack;
#[cfg(feature = "watch")]
pub use watch::Watcher;

use crate::packs::error::{Diagnostic, Error, Location};
use files::{Files, Role};
use manifest::{MANIFEST, Manifest};
use text::Text;

/// The pack that every other may use without naming it.
const STD: &str = "std";

/// One pack, held in memory. Clones share the files.
#[derive(Clone)]
pub struct Pack {
    content: Arc<Content>,
    origin: Origin,
    is_root: bool,
    dependencies: Arc<[String]>,
    /// The other packs of its bundle, sorted by key.
    bundled: Arc<[Pack]>,
}

#[derive(Clone)]
struct Content {
    manifest: Manifest,
    files: Files,
    texts: BTreeMap<String, Arc<Text>>,
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Eq)]
enum Origin {
    Memory,
    Folder(PathBuf),
    #[cfg(feature = "zip")]
    Zip(PathBuf),
}

impl Pack {
    /// A pack made of these paths and contents, one of which is `mod.toml`.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Self, Error> {
        let mut gathered = Files::default();
        for (path, bytes) in files {
            gathered.add(path.as_ref(), bytes.as_ref().to_vec())?;
        }
        Self::new(gathered, Origin::Memory, "")
    }

    /// Reads a folder or, with the feature `zip`, a zip file. Its dependencies are not looked for.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (files, origin, label) = gather(path.as_ref())?;
        Self::new(files, origin, &label)
    }

    /// `label` stands for the pack in messages until its manifest has given it a name.
    fn new(files: Files, origin: Origin, label: &str) -> Result<Self, Error> {
        let (files, bundled) = bundled::split(files, &origin, label)?;
        let Some(manifest) = files.get(MANIFEST) else {
            return Err(files.no_manifest(label).into());
        };
        let manifest = text::decode(manifest, label, MANIFEST, &mut Vec::new())?;
        let manifest = Manifest::parse(label, &manifest)?;
        let (pack, problems) = Self::decode(files, manifest, origin);
        only_warnings(problems)?;
        Ok(Self { bundled, ..pack })
    }

    /// The pack less any files that are not text, with all that is wrong with their encodings.
    fn decode(files: Files, manifest: Manifest, origin: Origin) -> (Self, Vec<Diagnostic>) {
        let (mut texts, mut problems) = (BTreeMap::new(), Vec::new());
        for (path, bytes) in files.iter().filter(|(path, _)| Role::of(path).is_some()) {
            match text::decode(bytes, &manifest.name, path, &mut problems) {
                Ok(text) => drop(texts.insert(path.to_owned(), Arc::new(Text::new(text)))),
                Err(error) => problems.push(error),
            }
        }
        let warnings = problems.iter().filter(|it| !it.is_error()).cloned();
        let content = Arc::new(Content {
            manifest,
            files,
            texts,
            warnings: warnings.collect(),
        });
        let pack = Self {
            content,
            origin,
            is_root: false,
            dependencies: Arc::default(),
            bundled: Arc::default(),
        };
        (pack, problems)
    }

    /// The name in its manifest.
    pub fn name(&self) -> &str {
        &self.manifest().name
    }

    /// The version in its manifest, such as `1.2.0`.
    pub fn version(&self) -> &str {
        &self.manifest().version_text
    }

    /// The description in its manifest; empty if there is none.
    pub fn description(&self) -> &str {
        &self.manifest().description
    }

    /// Who made it, as its manifest names them.
    pub fn authors(&self) -> &[String] {
        &self.manifest().authors
    }

    /// The terms on which it may be shared, such as `MIT`.
    pub fn license(&self) -> Option<&str> {
        self.manifest().license.as_deref()
    }

    /// Its web address, which starts with `http://` or `https://`.
    pub fn homepage(&self) -> Option<&str> {
        self.manifest().homepage.as_deref()
    }

    /// Whether it is for other packs to build on, and not to be played by itself.
    pub fn is_library(&self) -> bool {
        self.manifest().is_library || self.name() == STD
    }

    /// The folder it was read from, unless it came from a zip or from memory.
    pub fn folder(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Folder(folder) => Some(folder),
            _ => None,
        }
    }

    /// Whether the caller asked for it, and not only another pack.
    pub fn is_root(&self) -> bool {
        self.is_root
    }

    /// The loaded packs it depends on, directly or not, in load order and with `std`.
    pub fn dependencies(&self) -> &[String] {
        &self.dependencies
    }

    /// The paths of its manifest, scripts, modules, data, scenarios and tests, sorted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.content.texts.keys().map(String::as_str)
    }

    /// One of its [files](Self::files), with LF line ends, whatever encoding it was saved in.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.content.texts.get(path).map(|text| &*text.whole)
    }

    /// One of its TOML files, parsed.
    pub fn data(&self, path: &str) -> Result<Data, Error> {
        match self.text(path) {
            Some(text) => Data::parse(self.name(), path, text),
            None => Err(Diagnostic::unknown("file", path, self.files()).into()),
        }
    }

    /// Every file as it was saved, such as a README too, for copying or shipping the pack.
    ///
    /// Hidden files, the litter of editors and systems, and packs inside this one are left out.
    /// A folder is read again.
    pub fn contents(&self) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        let files = match self.folder() {
            Some(folder) => folder::read(folder, folder::Scope::Everything),
            None => Ok(self.content.files.clone()),
        };
        files
            .map(Files::into_map)
            .map_err(|error| label_errors(error, self.name()))
    }

    /// The packs that came with it, if it was read from a bundle.
    pub(crate) fn bundled(&self) -> &[Self] {
        &self.bundled
    }

    /// Whether it makes no difference to a game which of the two is loaded.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.content, &other.content)
            || self.manifest().meaning() == other.manifest().meaning()
                && self.rules().eq(other.rules())
    }

    pub(crate) fn is_newer_than(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.manifest().version, &other.manifest().version);
        own.cmp_precedence(theirs).is_gt()
    }

    pub(crate) fn settings(&self) -> &BTreeMap<String, Setting> {
        &self.manifest().settings
    }

    /// The paths of the scripts that run at load, in the order they run.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = &str> {
        self.files_for(Role::Script)
    }

    /// The paths and texts of its scripts and modules.
    pub(crate) fn code(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rules().filter(|(path, _)| path.ends_with(".lua"))
    }

    fn files_for(&self, role: Role) -> impl Iterator<Item = &str> {
        self.files()
            .filter(move |path| Role::of(path) == Some(role))
    }

    /// Warnings for scripts and data that are kept where they are never read.
    fn misplaced(&self) -> Vec<Diagnostic> {
        let on_disk = self
            .folder()
            .and_then(|it| folder::list(it, folder::Scope::Everything).ok());
        let paths: Vec<String> = match on_disk {
            Some(files) => files.into_iter().map(|(path, _)| path).collect(),
            None => self
                .content
                .files
                .iter()
                .map(|it| it.0.to_owned())
                .collect(),
        };
        let warn = |path: &String| {
            let warning = Diagnostic::warning("this file is never read");
            let warning = warning.at(Location::new(self.name(), path, None));
            Some(warning.help(files::proper_place(path)?))
        };
        paths.iter().filter_map(warn).collect()
    }

    fn as_root(&self, is_root: bool) -> Self {
        Self {
            is_root,
            ..self.clone()
        }
    }

    fn manifest(&self) -> &Manifest {
        &self.content.manifest
    }

    /// The name as it is compared: file systems that ignore case could not tell `TD` from `td`.
    pub(crate) fn key(&self) -> String {
        self.name().to_lowercase()
    }

    /// The folder or zip it was read from, unless it came from memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Memory => None,
            Origin::Folder(path) => Some(path),
            #[cfg(feature = "zip")]
            Origin::Zip(path) => Some(path),
        }
    }

    /// Where it came from, to follow its name in a message.
    fn whereabouts(&self) -> String {
        match self.path() {
            Some(path) => format!("at {}", path.display()),
            None => "built in".to_owned(),
        }
    }

    /// The files that, with the manifest, decide how a game goes.
    fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        let texts = self.content.texts.iter();
        texts
            .filter(|(path, _)| Role::of(path).is_some_and(Role::is_rules))
            .map(|(path, text)| (path.as_str(), &*text.whole))
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} {} ({})",
            self.name(),
            self.version(),
            self.whereabouts()
        )
    }
}

/// The files of a folder or a zip, and a label that stands for the pack until it has a name.
fn gather(path: &Path) -> Result<(Files, Origin, String), Error> {
    let whole = folder::canonical(path)?;
    let label = whole.file_name().unwrap_or_default().to_string_lossy();
    let label = label.into_owned();
    let in_pack = |error| label_errors(error, &label);
    if whole.is_dir() {
        let files = folder::read(&whole, folder::Scope::Sources).map_err(in_pack)?;
        return Ok((files, Origin::Folder(whole), label));
    }
    #[cfg(feature = "zip")]
    return Ok((
        archive::read(&whole).map_err(in_pack)?,
        Origin::Zip(whole),
        label,
    ));
    #[cfg(not(feature = "zip"))]
    Err(Diagnostic::error(format!("`{label}` is not a folder"))
        .help("this game does not read zips; unpack it first")
        .into())
}

/// Fails if any of these is an error.
fn only_warnings(problems: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
    if problems.iter().any(Diagnostic::is_error) {
        return Err(Error::Pack(problems));
    }
    Ok(problems)
}

/// The problems of a pack that failed to load, where a file that cannot be read is one of them.
pub(crate) fn problems_of(error: Error) -> Vec<Diagnostic> {
    match error {
        Error::Pack(problems) => problems,
        other => vec![Diagnostic::error(other.to_string())],
    }
}

/// Names the pack in errors that were found before its manifest was read.
fn label_errors(mut error: Error, label: &str) -> Error {
    if let Error::Pack(problems) = &mut error {
        for problem in problems {
            match &mut problem.location {
                Some(location) => label.clone_into(&mut location.pack),
                None => problem.location = Some(Box::new(Location::new("", label, None))),
            }
        }
    }
    error
}
