//! `mod.toml`: a pack's name, what it needs, what it cannot load beside, and its settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use semver::{Comparator, Op, Prerelease, Version, VersionReq};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Data, Setting, files, problems_of};
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::Value;

pub(super) const MANIFEST: &str = "mod.toml";

/// The newest version of the scripting API that this release offers.
const API: u32 = 1;
const MAX_NAME: usize = 64;

#[derive(Clone)]
pub(super) struct Manifest {
    pub text: Arc<str>,
    pub name: String,
    pub version: Version,
    pub version_text: String,
    pub description: String,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub homepage: Option<String>,
    pub is_library: bool,
    pub dependencies: Vec<Requirement>,
    pub conflicts: Vec<Requirement>,
    pub settings: BTreeMap<String, Setting>,
}

/// A line of `[dependencies]` or `[conflicts]`.
#[derive(Clone)]
pub(super) struct Requirement {
    /// The other pack's name, in lower case.
    pub key: String,
    range: VersionReq,
    pub range_text: String,
    pub path: Option<String>,
    pub optional: bool,
    pub line: Data,
}

#[derive(Deserialize)]
struct Written {
    name: String,
    version: String,
    #[serde(rename = "api")]
    _api: u32,
    #[serde(default)]
    description: String,
    #[serde(default)]
    authors: Vec<String>,
    license: Option<String>,
    homepage: Option<String>,
    #[serde(default)]
    library: bool,
    #[serde(rename = "dependencies")]
    _dependencies: Option<Lines>,
    #[serde(rename = "conflicts")]
    _conflicts: Option<Lines>,
    #[serde(rename = "settings")]
    _settings: Option<Lines>,
}

/// A table whose entries are read one by one, so that each reports its own problems.
type Lines = BTreeMap<String, IgnoredAny>;

#[derive(Default, Deserialize)]
struct WrittenRequirement {
    version: Option<String>,
    path: Option<String>,
    #[serde(default)]
    optional: bool,
}

impl Manifest {
    /// `label` stands for the pack in errors if its name cannot be read.
    pub fn parse(label: &str, text: &str) -> Result<Self, Error> {
        let mut data = Data::parse(label, MANIFEST, text)?;
        let name = data.get("name").and_then(Data::text);
        if let Some(name) = name.filter(|name| *name != label && check_name(name).is_ok()) {
            data = Data::parse(name, MANIFEST, text)?;
        }
        // A newer manifest may have keys that we do not know, and they are not the news.
        check_api(&data)?;
        let mut problems = Vec::new();
        let dependencies = section(&data, "dependencies", &mut problems, Requirement::new);
        let conflicts = section(&data, "conflicts", &mut problems, Requirement::new);
        let settings = section(&data, "settings", &mut problems, |name, data| {
            Ok((name.to_owned(), Setting::new(name, data.decode()?, data)?))
        });
        let field = |key| data.get(key).and_then(Data::text);
        let bad_name = field("name").and_then(|name| check_name(name).err());
        problems.extend(bad_name.map(|error| data.blame(&["name"], error)));
        let bad_homepage = field("homepage").and_then(|it| check_homepage(it).err());
        problems.extend(bad_homepage.map(|error| data.blame(&["homepage"], error)));
        let version = field("version").and_then(|text| {
            let note = |error| problems.push(data.blame(&["version"], error));
            parse_version(text).map_err(note).ok()
        });
        let written = data.decode::<Written>();
        let written = written.map_err(|error| problems.extend(problems_of(error)));
        let (Ok(written), Some(version), true) = (written, version, problems.is_empty()) else {
            problems.sort_by_key(|it| it.location.as_ref().map(|at| at.line));
            return Err(Error::Pack(problems));
        };
        Ok(Self {
            text: text.into(),
            name: written.name,
            version,
            version_text: written.version,
            description: written.description,
            authors: (written
                .authors
                .into_iter()
                .filter(|it| !it.trim().is_empty()))
            .collect(),
            license: written.license.filter(|it| !it.is_empty()),
            homepage: written.homepage.filter(|it| !it.is_empty()),
            is_library: written.library,
            dependencies,
            conflicts,
            settings: settings.into_iter().collect(),
        })
    }

    /// A sound manifest in place of a faulty one, and whether it has all the dependencies and
    /// settings of that one. `None` for a newer API.
    pub fn salvage(label: &str, text: &str) -> Option<(Self, bool)> {
        let lines: Vec<_> = text.lines().collect();
        let tables = lines.iter().position(|it| it.trim_start().starts_with('['));
        let (head, tail) = lines.split_at(tables.unwrap_or(lines.len()));
        let alone = |line: &&str| Data::parse(label, MANIFEST, line).ok();
        let keys: Vec<_> = head.iter().filter_map(alone).collect();
        keys.iter().try_for_each(check_api).ok()?;
        let field = |key| keys.iter().find_map(|it| it.get(key)?.text());
        let mut names = field("name").into_iter().chain([label]);
        let name = names.find(|it| check_name(it).is_ok()).unwrap_or("pack");
        let version = field("version").filter(|it| parse_version(it).is_ok());
        let version = version.unwrap_or("1.0.0");
        let sound = format!("name = '{name}'\nversion = '{version}'\napi = {API}");
        // Blank lines keep each of these on the line that it has in the file.
        let tables = "\n".repeat(head.len()) + &tail.join("\n");
        let has_inline_table = head.iter().any(|line| {
            let key = line.trim_start();
            key.starts_with("dep") || key.starts_with("set")
        });
        let Ok(mut manifest) = Self::parse(name, &format!("{sound}\n{tables}")) else {
            return Some((Self::parse(name, &sound).ok()?, false));
        };
        let (tables, none) = (Data::parse(name, MANIFEST, &tables).ok()?, &mut Vec::new());
        manifest.dependencies = section(&tables, "dependencies", none, Requirement::new);
        manifest.conflicts = section(&tables, "conflicts", none, Requirement::new);
        let library = keys.iter().find_map(|it| it.get("library")?.decode().ok());
        manifest.is_library = library.unwrap_or_default();
        Some((manifest, !has_inline_table && !text.is_empty()))
    }

    /// All in it that can change a game, as text to compare or hash.
    pub fn meaning(&self) -> String {
        let mut keys: Vec<_> = self.dependencies.iter().map(|it| it.key.as_str()).collect();
        keys.sort_unstable();
        let defaults: BTreeMap<_, _> = self
            .settings
            .iter()
            .map(|(name, it)| (name, &it.default))
            .collect();
        serde_json::json!([self.name, self.version_text, keys, defaults]).to_string()
    }
}

fn section<T>(
    manifest: &Data,
    key: &str,
    problems: &mut Vec<Diagnostic>,
    read: impl Fn(&str, &Data) -> Result<T, Error>,
) -> Vec<T> {
    let entries = manifest.get(key).into_iter().flat_map(Data::entries);
    let read = |(name, data)| {
        read(name, data)
            .map_err(|error| problems.extend(problems_of(error)))
            .ok()
    };
    entries.filter_map(read).collect()
}

fn parse_version(text: &str) -> Result<Version, Diagnostic> {
    Version::parse(text).map_err(|_| {
        Diagnostic::error(format!("`{text}` is not a version"))
            .help("write three numbers, as in \"1.0.0\"")
    })
}

/// A game may make a link of it, which must not open a file or run a script.
fn check_homepage(text: &str) -> Result<(), Diagnostic> {
    let is_web = text.split_once("://").is_some_and(|(scheme, rest)| {
        ["http", "https"].contains(&&*scheme.to_ascii_lowercase())
            && !rest.is_empty()
            && !rest.contains(|it: char| it.is_whitespace() || it.is_control())
    });
    if is_web || text.is_empty() {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{text}` is not a web address"))
        .help("write it in full and without spaces, as in \"https://example.org/my-pack\""))
}

fn check_api(data: &Data) -> Result<(), Diagnostic> {
    let problem = match data.get("api").and_then(|api| api.to_value().as_whole()) {
        Some(api) if api > API.into() => Diagnostic::error(format!(
            "this pack needs api {api}, and this version of Brevet has api {API}"
        ))
        .help("upgrade to a newer Brevet, or use an older version of the pack"),
        Some(api) if api < 1 => {
            Diagnostic::error(format!("there is no api {api}")).help(format!("write `api = {API}`"))
        }
        _ => return Ok(()),
    };
    Err(data.blame(&["api"], problem))
}

/// A name is part of `pack.bonus`, of a module's name and of a file's name, and must suit all three.
pub(super) fn check_name(name: &str) -> Result<(), Diagnostic> {
    let is_allowed = |it: char| it.is_alphanumeric() || matches!(it, '-' | '_');
    let help = if name.is_empty() || name.starts_with('-') || !name.chars().all(is_allowed) {
        "use letters, digits, `-` and `_`, and do not start with `-`".to_owned()
    } else if name.len() > MAX_NAME {
        format!("keep it to {MAX_NAME} bytes")
    } else if name.eq_ignore_ascii_case("lib") || files::is_device(name) {
        "that name is reserved; choose another".to_owned()
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("`{name}` cannot be a pack's name")).help(help))
}

impl Requirement {
    fn new(name: &str, line: &Data) -> Result<Self, Error> {
        check_name(name).map_err(|error| line.blame(&[], error))?;
        let written = match line.to_value() {
            Value::Table(_) => line.decode()?,
            Value::Bool(true) => WrittenRequirement::default(),
            _ => WrittenRequirement {
                version: Some(line.decode()?),
                ..Default::default()
            },
        };
        let range_text = written.version.unwrap_or_else(|| "*".to_owned());
        let range = VersionReq::parse(&range_text).map_err(|_| {
            let error = Diagnostic::error(format!("`{range_text}` is not a range of versions"));
            line.blame(
                &["version"],
                error.help("write one like \"1\", \">=1.2, <3\", or \"*\" for any"),
            )
        })?;
        Ok(Self {
            key: name.to_lowercase(),
            range,
            range_text,
            path: written.path.map(|path| path.replace('\\', "/")),
            optional: written.optional,
            line: line.clone(),
        })
    }

    pub fn accepts(&self, version: &Version) -> bool {
        // Semver's `*` leaves out pre-releases, which is not what "any version" means to people.
        self.range == VersionReq::STAR || self.range.matches(version)
    }

    /// Whether a version lies in the range. Unlike a dependency, which must ask for a pre-release,
    /// a conflict cannot foresee them.
    pub fn covers(&self, version: &Version) -> bool {
        let release = Version {
            pre: Prerelease::EMPTY,
            ..version.clone()
        };
        let holds = |bound: &Comparator| {
            let is_of_release = (bound.major, bound.minor, bound.patch)
                == (release.major, Some(release.minor), Some(release.patch));
            let order = version.pre.cmp(&bound.pre);
            match bound.op {
                _ if !is_of_release => bound.matches(&release),
                Op::Exact => order.is_eq(),
                Op::Greater => order.is_gt(),
                Op::Less => order.is_lt(),
                Op::LessEq => order.is_le(),
                _ => order.is_ge(),
            }
        };
        self.range.comparators.iter().all(holds)
    }

    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.line.blame(&[], diagnostic)
    }
}
