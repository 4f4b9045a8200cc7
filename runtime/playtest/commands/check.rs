//! `brevet check`: every problem in one go.
//!
//! A load stops at the first stage that fails. Here each stage goes on with a stand-in for what the
//! one before could not give it, so bad data hides no fault in a script, nor a script one in a scenario.

mod profit;
mod stand_in;

use std::collections::BTreeSet;
use std::process::ExitCode;

use brevet::{Diagnostic, Error, Options, Pack, Packs};

use crate::arena::{Rules, Scenario};
use crate::{library, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Folders, zips, or names of installed or built-in packs
    #[arg(value_name = "PACK", required = true)]
    packs: Vec<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let problems = match library::load(&args.packs) {
        Ok(packs) => problems(&packs),
        Err(Error::Pack(mut problems)) => {
            problems.extend(stand_in::problems_behind(&args.packs));
            tidy(problems)
        }
        Err(error) => return Err(error.into()),
    };
    problems.iter().for_each(terminal::report);
    let (errors, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|it| it.is_error());
    terminal::say(match (errors.len(), warnings.len()) {
        (0, 0) => "No problems found.".to_owned(),
        (errors, warnings) => format!(
            "Found {} and {}.",
            count(errors, "error"),
            count(warnings, "warning")
        ),
    });
    let ok = errors.is_empty();
    if args.json {
        let report = serde_json::json!({ "ok": ok, "errors": errors, "warnings": warnings });
        terminal::print(format!("{report:#}"));
    }
    Ok(if ok {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// All that is wrong with these packs. Tests and scenarios count only in those that were asked for.
pub fn problems(packs: &Packs) -> Vec<Diagnostic> {
    let roots = || packs.iter().filter(|pack| pack.is_root());
    let mut problems = [packs.warnings(), &packs.lints()].concat();
    problems.extend(roots().flat_map(Pack::syntax_errors));
    let scenarios = roots().flat_map(Scenario::in_pack);
    let scenarios: Vec<_> = scenarios
        .filter_map(|it| noting(it, &mut problems))
        .collect();

    let mut options = Options::default();
    options.lint_on_failure = true;
    let loaded = noting(Rules::load(packs, &options), &mut problems);
    let is_loaded = loaded.is_some();
    match loaded.or_else(|| stand_in::rules_without_scripts(packs)) {
        Some(rules) => {
            for scenario in &scenarios {
                let warnings = noting(scenario.check(&rules), &mut problems);
                problems.extend(warnings.into_iter().flatten().filter(|_| is_loaded));
            }
            problems.extend(rules.warnings());
            if is_loaded {
                problems.extend([rules.program().warnings(), &rules.program().lints()].concat());
                let profits = noting(profit::warnings(rules, &scenarios), &mut problems);
                problems.extend(profits.into_iter().flatten());
            }
        }
        None => problems.extend(stand_in::script_problems(packs, &options)),
    }
    tidy(problems.into_iter().map(|it| packs.quote(it)).collect())
}

fn noting<T>(result: Result<T, Error>, problems: &mut Vec<Diagnostic>) -> Option<T> {
    result
        .map_err(|error| problems.extend(terminal::problems(&error.into())))
        .ok()
}

/// In reading order, errors last so that they stay on the screen, and each once.
pub fn tidy(mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = BTreeSet::new();
    problems.retain(|it| seen.insert(it.to_string()));
    problems.sort_by_cached_key(|it| {
        (
            it.is_error(),
            it.location.clone().map(|at| (at.pack, at.file, at.line)),
        )
    });
    problems
}
