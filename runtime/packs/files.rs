//! The files of a pack: which count, what each is for, and what names they may have.
//!
//! Names are held to what works on every system, so a pack made on one loads on the others.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::manifest::MANIFEST;
use crate::packs::error::{Diagnostic, Location};

pub(crate) const GAME: &str = "game.toml";

/// Far above any real pack, yet small enough that a hostile one is refused at once.
pub(super) const MAX_BYTES: u64 = 64 << 20;
pub(super) const MAX_FILES: usize = 4096;
/// With the folder that a pack is kept in, longer paths pass what Windows allows.
pub(super) const MAX_PATH: usize = 200;

/// The folders that are read at load, and the extension that counts in each.
const LAYOUT: [(&str, &str, Role); 4] = [
    ("lib", "lua", Role::Module),
    ("data", "toml", Role::Data),
    ("scenarios", "toml", Role::Scenario),
    ("tests", "lua", Role::Test),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Manifest,
    /// What the game that it is for offers.
    Game,
    Script,
    Module,
    Data,
    Scenario,
    Test,
}

impl Role {
    /// What the file at this [standard](standard_case) path is for, if it is read at all.
    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        match path.split_once('/') {
            None if path == MANIFEST => Some(Self::Manifest),
            None if path == GAME => Some(Self::Game),
            None => (extension == "lua").then_some(Self::Script),
            Some((folder, _)) => LAYOUT
                .iter()
                .find(|it| (it.0, it.1) == (folder, extension))
                .map(|it| it.2),
        }
    }

    pub fn is_rules(self) -> bool {
        matches!(self, Self::Script | Self::Module | Self::Data)
    }
}

/// Whether a top-level folder of this name is read at load.
pub(super) fn is_layout_folder(name: &str) -> bool {
    LAYOUT.iter().any(|it| it.0.eq_ignore_ascii_case(name))
}

/// Puts the parts of a path that the layout dictates in lower case: `Data/A.TOML` is `data/A.toml`.
pub(super) fn standard_case(path: &str) -> String {
    let lower = path.to_ascii_lowercase();
    match Role::of(&lower) {
        None => path.to_owned(),
        Some(Role::Manifest | Role::Game) => lower,
        Some(_) => {
            let start = path.find('/').unwrap_or(0);
            let end = path.rfind('.').unwrap_or(path.len());
            [&lower[..start], &path[start..end], &lower[end..]].concat()
        }
    }
}

/// Where a script or data file belongs, if it is somewhere else.
pub(super) fn proper_place(path: &str) -> Option<&'static str> {
    const FOR_TOOLS: [&str; 2] = ["selene.toml", "stylua.toml"];
    let path = path.to_ascii_lowercase();
    let (stem, extension) = path.rsplit_once('.').unwrap_or((&path, ""));
    let folder = path.split_once('/').map(|it| it.0);
    let is_text = ["txt", "text", "rtf", "doc", "docx"].contains(&extension);
    let is_data = ["txt", "tml", "ini", "json", "yaml", "yml", ""].contains(&extension);
    let is_about = stem.contains("readme") || stem.contains("licen");
    if Role::of(&path).is_some() || FOR_TOOLS.contains(&path.as_str()) {
        None
    } else if is_text && (stem.ends_with(".lua") || stem.ends_with(".toml")) {
        Some(
            "save it as plain text, with a name that ends in `.lua` or `.toml`; Windows may hide the `.txt`",
        )
    } else if extension == "luau" {
        Some("end its name in `.lua`")
    } else if matches!(folder, Some("data" | "scenarios")) && is_data && !is_about {
        Some("only TOML is read here, from names that end in `.toml`")
    } else if path.ends_with(".lua") {
        Some("scripts go beside `mod.toml`, modules in `lib/` and tests in `tests/`")
    } else {
        path.ends_with(".toml")
            .then_some("data goes in `data/` and scenarios in `scenarios/`")
    }
}

/// Whether a file or folder of this name is hidden, or was left by an editor or a system.
pub(super) fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 6] = [
        "__macosx",
        "thumbs.db",
        "desktop.ini",
        "node_modules",
        "4913",
        "icon\r",
    ];
    const ENDS: [&str; 11] = [
        "~",
        ".swp",
        ".swo",
        ".swx",
        ".bak",
        ".tmp",
        ".orig",
        ".rej",
        ".kate-swp",
        "___jb_tmp___",
        "___jb_old___",
    ];
    let name = name.to_ascii_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || NAMES.contains(&name.as_str())
        || ENDS.iter().any(|end| name.ends_with(end))
}

/// Whether Windows keeps this name for a device.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let stem = stem.trim_end_matches(' ').to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
        || port.is_some_and(|port| matches!(port.parse(), Ok('1'..='9' | '¹' | '²' | '³')))
}

/// `path` with `/` between its parts, unless it leads out of the pack.
pub(super) fn enclosed(path: &str) -> Result<String, Diagnostic> {
    let parts = path.split(['/', '\\']);
    let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | ".")).collect();
    let is_absolute = path.starts_with(['/', '\\']) || path.as_bytes().get(1) == Some(&b':');
    if is_absolute || parts.contains(&"..") {
        return Err(
            Diagnostic::error(format!("`{path}` leads outside the pack"))
                .help("a pack's paths are relative and have no `..`"),
        );
    }
    // macOS keeps `é` as `e` and an accent, which is not how a script spells it.
    Ok(parts.join("/").nfc().collect())
}

pub(super) fn too_large() -> Diagnostic {
    let limit = MAX_BYTES >> 20;
    Diagnostic::error(format!(
        "the pack is too large: the limit is {limit} MiB, unpacked"
    ))
    .help("move large files out of it")
}

pub(super) fn too_many() -> Diagnostic {
    Diagnostic::error(format!(
        "the pack has too many files: the limit is {MAX_FILES}"
    ))
    .help("move what it does not need out of it")
}

/// Contents by path.
#[derive(Clone, Default)]
pub(super) struct Files {
    contents: BTreeMap<String, Vec<u8>>,
    /// Each path by its lower case, to find those that some systems would take for one.
    folded: BTreeMap<String, String>,
    bytes: u64,
}

impl Files {
    /// Adds a file, unless it is litter.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        let written = enclosed(path)?;
        if written.split('/').any(is_litter) {
            return Ok(());
        }
        check_portable(&written)?;
        let folded = written.to_lowercase();
        if let Some(other) = self.collision(&folded) {
            return Err(
                Diagnostic::error(format!("the names `{other}` and `{written}` collide"))
                    .help("rename one: names must differ by more than letter case"),
            );
        }
        if bytes.len() as u64 > self.room() {
            return Err(too_large());
        }
        if self.contents.len() == MAX_FILES {
            return Err(too_many());
        }
        self.bytes += bytes.len() as u64;
        self.contents.insert(standard_case(&written), bytes);
        self.folded.insert(folded, written);
        Ok(())
    }

    /// A file of the same name, one where this path needs a folder, or one inside this path.
    fn collision(&self, folded: &str) -> Option<&String> {
        let ends = folded.match_indices('/').map(|(at, _)| at);
        let mut prefixes = ends.chain([folded.len()]).map(|end| &folded[..end]);
        prefixes.find_map(|it| self.folded.get(it)).or_else(|| {
            let folder = format!("{folded}/");
            let (next, written) = self.folded.range(folder.clone()..).next()?;
            next.starts_with(&folder).then_some(written)
        })
    }

    /// How many more bytes the pack may hold.
    pub fn room(&self) -> u64 {
        MAX_BYTES - self.bytes
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.contents.get(path).map(Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let contents = self.contents.iter();
        contents.map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    pub fn into_map(self) -> BTreeMap<String, Vec<u8>> {
        self.contents
    }

    pub fn no_manifest(&self, label: &str) -> Diagnostic {
        let help = match self.folded.get("mod.toml.txt") {
            Some(near) => format!("rename `{near}` to `{MANIFEST}`"),
            None if let Some(zip) = self.contents.keys().find(|it| it.ends_with(".zip")) => {
                format!("if `{zip}` is the pack, take it out and name that")
            }
            None => {
                format!("a pack has a `{MANIFEST}` at its top, with `name`, `version` and `api`")
            }
        };
        Diagnostic::error(format!("there is no `{MANIFEST}`, so this is not a pack"))
            .at(Location::new(label, MANIFEST, None))
            .help(help)
    }
}

fn check_portable(path: &str) -> Result<(), Diagnostic> {
    let is_forbidden = |it: char| it.is_control() || "<>:\"|?*".contains(it);
    let is_unusable = |part: &str| part.is_empty() || part.ends_with([' ', '.']) || is_device(part);
    let why = if path.len() > MAX_PATH {
        format!("it is longer than {MAX_PATH} bytes")
    } else if path.contains(is_forbidden) {
        "it has a control character or one of < > : \" | ? *".to_owned()
    } else if path.split('/').any(is_unusable) {
        "it names a device, or ends in a space or a dot".to_owned()
    } else {
        return Ok(());
    };
    let shown: String = path.chars().take(MAX_PATH).collect();
    Err(Diagnostic::error(format!(
        "`{shown}` cannot be a file's name on Windows: {why}"
    ))
    .help("rename it"))
}
