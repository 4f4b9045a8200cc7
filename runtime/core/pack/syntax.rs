//! Finds syntax errors without running anything or needing any other pack.

use super::{Data, Pack, problems_of};
use crate::sandbox::Sandbox;
use crate::{Diagnostic, Limits, Location};

impl Pack {
    /// The first syntax error of each of its files, even of those that a load never reaches:
    /// tests, scenarios, and modules that nothing requires.
    pub fn syntax_errors(&self) -> Vec<Diagnostic> {
        let texts = self.content.texts.iter();
        errors(
            self.name(),
            texts.map(|(path, text)| (path.as_str(), &**text)),
        )
    }
}

/// `files` are paths with their texts.
pub(super) fn errors<'a>(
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
            error.source_line = line.and_then(|line| super::text::line(text, line));
            errors.push(error);
        }
    }
    errors
}
