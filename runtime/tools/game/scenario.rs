//! Scenario files: the tools find them, and the game says what they mean.

use std::collections::BTreeSet;
use std::path::Path;

use crate::{Data, Diagnostic, Error, Location, Pack, Packs};

/// The set-up of a match: a file in a pack's `scenarios`.
///
/// Its keys are the game's own. The tools read two, if the game allows them: `seed`, which is
/// otherwise 1, and `seconds`, after which the match is a draw, and which is otherwise an hour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// Its file's name, less `.toml`.
    pub name: String,
    /// What the file holds, to [decode](Data::decode).
    pub data: Data,
}

/// The scenario name and path of each such file in a pack.
fn files(pack: &Pack) -> impl Iterator<Item = (&str, &str)> {
    pack.files().filter_map(|path| {
        let name = path.strip_prefix("scenarios/")?.strip_suffix(".toml")?;
        Some((name, path))
    })
}

impl Scenario {
    /// A scenario with this name and content.
    pub fn new(name: &str, data: Data) -> Self {
        let name = name.to_owned();
        Self { name, data }
    }

    /// Reads every scenario of one pack.
    pub fn in_pack(pack: &Pack) -> Vec<Result<Self, Error>> {
        files(pack)
            .map(|(name, path)| Ok(Self::new(name, pack.data(path)?)))
            .collect()
    }

    /// Finds a scenario by `name`, `pack/name` or the path of a file; with none, `default`.
    ///
    /// The packs that the caller named are looked in first, and later packs before earlier ones.
    ///
    /// # Errors
    /// [`Error::Usage`] if there is none of that name, and [`Error::Pack`] if there is no default or
    /// the file does not parse.
    pub fn find(packs: &Packs, wanted: Option<&str>) -> Result<Self, Error> {
        let name = wanted.unwrap_or("default");
        let is_a_file = wanted.is_some() && Path::new(name).is_file();
        let stem = name.strip_suffix(".toml");
        let mut order: Vec<&Pack> = packs.iter().rev().collect();
        order.sort_by_key(|pack| !pack.is_root());
        for pack in order.into_iter().filter(|_| !(is_a_file && stem.is_some())) {
            let name = stem.unwrap_or(name).to_lowercase();
            let short = name
                .strip_prefix(pack.name())
                .and_then(|rest| rest.strip_prefix('/'));
            let is_it = |own: &str| [Some(&*name), short].contains(&Some(&*own.to_lowercase()));
            if let Some((name, path)) = files(pack).find(|(own, _)| is_it(own)) {
                return Ok(Self::new(name, pack.data(path)?));
            }
        }
        if is_a_file {
            let stem = Path::new(name)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            return Ok(Self::new(&stem, Data::read(name)?));
        }
        let names = Self::names(packs);
        let what = match stem {
            Some(_) => "scenario or file",
            None => "scenario",
        };
        let unknown = Diagnostic::unknown(what, name, &names);
        let mut roots = packs.iter().filter(|it| it.is_root());
        let only_libraries = names.is_empty() && roots.clone().all(Pack::is_library);
        Err(match wanted {
            Some(_) => Error::Usage(unknown.to_string()),
            None if only_libraries && let Some(library) = roots.next_back() => {
                let name = library.name();
                Diagnostic::error(format!("`{name}` is a library, and has no scenario"))
                    .help("name a pack that uses it, or give it a `scenarios/default.toml` to try it in")
                    .into()
            }
            None => Diagnostic::error("no pack has a `scenarios/default.toml`")
                .help(match names.first() {
                    Some(name) => format!("add one, or name another, as in `--scenario {name}`"),
                    None => "add one, or depend on a pack that has one".to_owned(),
                })
                .into(),
        })
    }

    /// The names of all the packs' scenarios, sorted, each once.
    pub(crate) fn names(packs: &Packs) -> Vec<String> {
        let names = packs.iter().flat_map(files).map(|(name, _)| name);
        let names: BTreeSet<_> = names.collect();
        names.into_iter().map(str::to_owned).collect()
    }

    pub(crate) fn seed(&self) -> u64 {
        let seed = self.data.get("seed").and_then(|it| it.decode().ok());
        seed.unwrap_or(1)
    }

    pub(crate) fn seconds(&self) -> f64 {
        let seconds = self.data.get("seconds").and_then(|it| it.decode().ok());
        seconds.unwrap_or(3600.0)
    }

    /// The file that it was read from.
    pub(crate) fn file(&self) -> Location {
        let at = self.data.locate(&[]);
        Location::new(&at.pack, &at.file, None)
    }

    /// Whether both say the same, comments and layout aside.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.data.to_value() == other.data.to_value()
    }
}
