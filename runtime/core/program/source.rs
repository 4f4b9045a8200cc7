//! What the scripts' outlines tell: the line of a key, which Lua does not keep, and the names in use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use super::{Compiled, Definition, Stats};
use crate::core::sandbox::outline::{Form, Outline};
use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Location};

/// The names that scripts and modules use, for telling a slip in data from a name that is read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScriptNames {
    /// Every variable and key.
    pub words: BTreeSet<String>,
    /// Every string that is written out, without escapes.
    pub strings: BTreeSet<String>,
    /// Each `x` of `tags.x` and `tag = "x"`.
    pub tags: BTreeSet<String>,
    /// Each `x` of `props.x`.
    pub props: BTreeSet<String>,
}

impl Packs {
    /// The names in their code. Tests, comments and files that do not parse are left out.
    pub fn script_names(&self) -> ScriptNames {
        let mut names = ScriptNames::default();
        (self.iter().flat_map(Outline::of_pack)).for_each(|(_, it)| names.learn(&it));
        names
    }
}

impl ScriptNames {
    fn learn(&mut self, outline: &Outline) {
        (self.words).extend(outline.locals.iter().map(|it| it.name.clone()));
        for (at, node) in outline.nodes.iter().enumerate() {
            for (key, value) in outline.entries(at) {
                self.words.insert(key.clone());
                let tags = outline.texts(*value).filter(|_| key == "tag");
                self.tags.extend(tags.map(|it| it.1.to_owned()));
            }
            match &node.form {
                Form::Text(text) => _ = self.strings.insert(text.clone()),
                Form::Global(name) => _ = self.words.insert(name.clone()),
                Form::Index { of, key: Some(key) } => {
                    self.words.insert(key.clone());
                    match (outline.key(outline.source_of(*of)), outline.local_name(*of)) {
                        (Some("tags"), _) | (_, Some("tags")) => _ = self.tags.insert(key.clone()),
                        (Some("props"), _) | (_, Some("props")) => {
                            _ = self.props.insert(key.clone())
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }
}

/// What is looked up in the scripts again and again. Each part is made when first needed.
#[derive(Default)]
pub(super) struct Survey {
    /// By pack, then by path, for the files that compile.
    outlines: OnceLock<Vec<BTreeMap<String, Arc<Outline>>>>,
    /// The full names of the definitions that are spelt out.
    written: OnceLock<BTreeSet<String>>,
    /// By pack and path: the definitions that have a function there.
    residents: OnceLock<BTreeMap<(String, String), BTreeSet<usize>>>,
}

impl Compiled {
    /// By pack, then by path.
    pub(super) fn outlines(&self) -> &[BTreeMap<String, Arc<Outline>>] {
        let of_pack = |pack| {
            Outline::of_pack(pack)
                .map(|(file, it)| (file.to_owned(), it))
                .collect()
        };
        (self.survey.outlines).get_or_init(|| self.packs.iter().map(of_pack).collect())
    }

    /// The definitions that have a function in this file. Ask only once all are read.
    pub(super) fn residents(&self, pack: &str, file: &str) -> impl Iterator<Item = usize> {
        let all = self.survey.residents.get_or_init(|| {
            let mut all = BTreeMap::<_, BTreeSet<_>>::new();
            for (index, definition) in self.definitions.iter().enumerate() {
                for at in definition.handlers().map(|it| &it.location) {
                    (all.entry((at.pack.clone(), at.file.clone())).or_default()).insert(index);
                }
            }
            all
        });
        (all.get(&(pack.to_owned(), file.to_owned()))
            .into_iter()
            .flatten())
        .copied()
    }

    /// Where `path` leads in the call or function that begins at `start`.
    fn locate<'a>(&self, start: &Location, path: impl IntoIterator<Item = &'a str>) -> Location {
        let outline =
            (self.packs.place(&start.pack)).and_then(|it| self.outlines()[it].get(&start.file));
        let line = (start.line.zip(outline)).map(|(line, it)| it.line_of(line, path));
        Location::new(&start.pack, &start.file, line.or(start.line))
    }

    /// Puts a problem on the line of its own keys, under `path` in the call at `start`.
    pub fn blame(&self, problem: Diagnostic, start: &Location, path: &[&str]) -> Diagnostic {
        let own = problem.detail.path.iter().map(String::as_str);
        let location = self.locate(start, path.iter().copied().chain(own));
        problem.or_at(location)
    }

    /// Where `path` leads in a definition's `stats`.
    pub fn locate_in_stats(&self, definition: &Definition, path: &[String]) -> Location {
        let path = path.iter().map(String::as_str);
        match &definition.stats {
            Stats::Function(handler) => self.locate(&handler.location, path),
            Stats::Table(_, call) => self.locate(call, ["stats"].into_iter().chain(path)),
            Stats::None => definition.location.clone(),
        }
    }

    /// Whether its pack spells out a `bonus` or `rule` of this name that never ran.
    pub(super) fn is_written_but_undefined(&self, name: &str, pack: usize) -> bool {
        let full = self.full_name(name, pack);
        let written = self.survey.written.get_or_init(|| self.written());
        !self.by_name.contains_key(&full) && written.contains(&full)
    }

    fn written(&self) -> BTreeSet<String> {
        let mut written = BTreeSet::new();
        for (pack, outlines) in self.packs.iter().zip(self.outlines()) {
            let full = |short: &str| format!("{}.{short}", pack.name());
            for (file, text) in pack.code() {
                let Some(outline) = outlines.get(file) else {
                    // With no tree to go by, any mention may be the definition.
                    written.extend(text.split(['"', '\'']).map(full));
                    continue;
                };
                for at in 0..outline.nodes.len() {
                    if let Some(("bonus" | "rule", [name, ..])) = outline.global_call(at) {
                        written.extend(outline.text(*name).map(full));
                    }
                }
            }
        }
        written
    }
}
