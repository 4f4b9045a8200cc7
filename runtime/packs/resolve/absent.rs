//! What is said of a pack that is nowhere to be found.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Resolver, is_loose_file};
use crate::packs::error::{Diagnostic, ErrorKind, did_you_mean, nearest};
use crate::packs::manifest::Requirement;
use crate::packs::{Pack, shelf};

impl Resolver<'_> {
    pub(super) fn missing(&self, wanted: &Requirement, chain: &str, may_guess: bool) -> Diagnostic {
        let (key, range) = (&wanted.key, &wanted.range_text);
        let at_path = wanted
            .path
            .as_ref()
            .map(|path| format!("there is no pack at its path `{path}`; "));
        // A pack cannot have meant itself, or one that needs it.
        let near = (may_guess.then(|| self.near_name(key)).flatten()).filter(|near| {
            chain
                .split(" -> ")
                .all(|it| it.to_lowercase() != near.to_lowercase())
        });
        let advice = near.map(did_you_mean);
        let help = at_path.unwrap_or_default()
            + advice.as_deref().unwrap_or(
                "install it, put it beside the pack that needs it, or name it with the others",
            );
        let problem = Diagnostic::error(format!("missing pack `{key}` {range}: {chain} -> {key}"));
        problem.help(help).of_kind(ErrorKind::Dependency).under(key)
    }

    pub(super) fn not_found(&self, request: &Path) -> Diagnostic {
        let name = request.display().to_string();
        if is_loose_file(request) {
            return Diagnostic::error(format!("`{name}` is a single file, not a pack"))
                .help("name the folder that holds its `mod.toml`");
        }
        let help = self.near_name(&name).map(did_you_mean).unwrap_or_else(|| {
            let known = Vec::from_iter(self.known_names()).join(", ");
            format!("give a folder, a zip or the name of one of these: {known}")
        });
        Diagnostic::error(format!("cannot find the pack `{name}`")).help(help)
    }

    fn near_name(&self, name: &str) -> Option<String> {
        let known = self.known_names();
        let (near, is_near) = nearest(name, &known.iter().map(String::as_str).collect())?;
        is_near.then(|| near.to_owned())
    }

    fn known_names(&self) -> BTreeSet<String> {
        let stores = self.finder.installed.iter();
        stores
            .flat_map(|store| shelf::packs_in(store))
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()))
            .chain(self.finder.built_in_packs().map(Pack::key))
            .chain(self.chosen.keys().cloned())
            .collect()
    }
}
