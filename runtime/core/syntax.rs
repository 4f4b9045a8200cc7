//! Finds syntax errors without running anything or needing any other pack.

use crate::core::limits::Limits;
use crate::core::sandbox::Sandbox;
use crate::packs::error::{Diagnostic, Location};
use crate::packs::{Data, Pack, problems_of, text};

impl Pack {
    /// The first syntax error of each of its files, even of those that a load never reaches:
    /// tests, scenarios, and modules that nothing requires.
    pub fn syntax_errors(&self) -> Vec<Diagnostic> {
        let texts = self
            .files()
            .filter_map(|path| Some((path, self.text(path)?)));
        errors(self.name(), texts)
    }
}

/// `files` are paths with their texts.
pub(crate) fn errors<'a>(
    pack: &str,
    files: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Vec<Diagnostic> {
    let compiler = Sandbox::new(&Limits::default(), || Ok(0.0)).and_then(|sandbox| {
        let environment = sandbox.environment(&sandbox.lua().create_table()?)?;
        Ok((sandbox, environment))
    });
    let (sandbox, environment) = match compiler {
        Ok(compiler) => compiler,
        Err(error) => return vec![Diagnostic::error(format!("cannot start Lua: {error}"))],
    };
    let mut errors = Vec::new();
    for (path, text) in files {
        if path.ends_with(".toml") {
            errors.extend(
                Data::parse(pack, path, text)
                    .err()
                    .into_iter()
                    .flat_map(problems_of),
            );
        } else if let Err(fault) = sandbox.compile(&environment, &format!("{pack}/{path}"), text) {
            let line = fault.diagnostic.location.as_ref().and_then(|at| at.line);
            let mut error = fault.diagnostic.at(Location::new(pack, path, line));
            error.source_line = line.and_then(|line| text::line(text, line));
            errors.push(error);
        }
    }
    errors
}
