//! What packs cannot do without Lua: finding syntax errors, with nothing run.

use crate::core::limits::Limits;
use crate::core::sandbox::Sandbox;
use crate::packs::error::Diagnostic;
use crate::packs::{Data, Pack, problems_of, text};

impl Pack {
    /// The first syntax error of each of its files, even of those that a load never reaches:
    /// tests, scenarios, and modules that nothing requires.
    pub fn syntax_errors(&self) -> Vec<Diagnostic> {
        let of_file = |path| errors(self.name(), path, self.text(path).unwrap_or_default());
        self.files().flat_map(of_file).collect()
    }
}

#[cfg(feature = "watch")]
impl crate::packs::Watcher {
    /// Watches what [`Finder::load`](crate::Finder::load) would read for these packs, dependencies
    /// included.
    pub fn new(
        finder: &crate::packs::Finder,
        packs: &[impl AsRef<std::path::Path>],
    ) -> Result<Self, crate::packs::error::Error> {
        // The compiler keeps its work, so the reload that follows does not pay for this again.
        let parses = |name: &str, text: &str| errors("", name, text).is_empty();
        Ok(Self::with_parser(finder, packs, parses))
    }
}

fn errors(pack: &str, path: &str, text: &str) -> Vec<Diagnostic> {
    if path.ends_with(".toml") {
        return Data::parse(pack, path, text).map_or_else(problems_of, |_| Vec::new());
    }
    let quoted = |mut error: Diagnostic| {
        let line = error.location.as_ref().and_then(|at| at.line);
        error.source_line = line.and_then(|line| text::line(text, line));
        error
    };
    let error = Sandbox::syntax_error(&format!("{pack}/{path}"), text, &Limits::default());
    error.map(quoted).into_iter().collect()
}
