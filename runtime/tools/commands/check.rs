//! `check`: every problem in one go.
//!
//! A load stops at the first stage that fails. Here each stage goes on with a stand-in for what the
//! one before could not give it, so bad data hides no fault in a script, nor a script one in a scenario.

mod stand_in;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::Arc;

use crate::packs::{GAME, problems_of};
use crate::{Description, Diagnostic, Error, Options, Pack, Packs};

use crate::tools::battle::{Rules, Tools};
use crate::tools::game::Scenario;
use crate::tools::setup::GameArg;
use crate::tools::terminal;
use crate::tools::words::count;

#[derive(clap::Args)]
pub struct Args {
    /// Folders, zips, or names of installed or built-in packs
    #[arg(value_name = "PACK", required = true)]
    packs: Vec<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArg,
}

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let found = args.game.choose(tools).and_then(|tools| {
        Ok(match tools.library().load(&args.packs) {
            Ok(packs) => [outdated(&tools, &packs), problems(&tools, &packs)].concat(),
            Err(Error::Pack(own)) => [own, stand_in::problems_behind(&tools, &args.packs)].concat(),
            Err(error) => return Err(error),
        })
    });
    let problems = match found {
        Ok(problems) | Err(Error::Pack(problems)) => tidy(problems),
        Err(error) => return Err(error.into()),
    };
    terminal::report_all(&problems);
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

/// An error for each of the author's own packs whose `game.toml` is of an earlier or a later version
/// of the game: under it, the editor and other commands would go by the wrong words.
pub fn outdated(tools: &Tools, packs: &Packs) -> Vec<Diagnostic> {
    let own = packs
        .iter()
        .filter(|it| it.is_root() && it.folder().is_some());
    let problem = |pack: &Pack| {
        let (game, file) = (&tools.game, pack.data(GAME).ok()?);
        let theirs = Description::decode(&file).ok()?;
        let what = (theirs.name == game.name).then(|| game.difference(&theirs))??;
        let message = format!("this file is out of date: the game differs from it in `{what}`");
        let help = match tools.can_play {
            true => format!("write it again with `{} describe -o {GAME}`", tools.command),
            false => "replace it with the file that --game names".to_owned(),
        };
        Some(file.blame(&[], Diagnostic::error(message).help(help)))
    };
    own.filter_map(problem).collect()
}

/// All that is wrong with these packs. Tests and scenarios count only in those that were asked for.
pub fn problems(tools: &Arc<Tools>, packs: &Packs) -> Vec<Diagnostic> {
    let roots = || packs.iter().filter(|pack| pack.is_root());
    let mut problems = [packs.warnings(), &packs.lints()].concat();
    problems.extend(roots().flat_map(Pack::syntax_errors));
    let scenarios = roots().flat_map(Scenario::in_pack);
    let scenarios: Vec<_> = scenarios
        .filter_map(|it| noting(it, &mut problems))
        .collect();

    let game = tools.for_packs(packs);
    let game = game.and_then(|tools| tools.check_game(packs).map(|()| tools));
    if let Some(tools) = noting(game, &mut problems) {
        check_rules(&tools, packs, &scenarios, &mut problems);
    }
    tidy(problems.into_iter().map(|it| packs.quote(it)).collect())
}

/// The same without the warnings, which are for a pack's author.
pub fn errors(tools: &Arc<Tools>, packs: &Packs) -> Vec<Diagnostic> {
    let mut errors = problems(tools, packs);
    errors.retain(Diagnostic::is_error);
    errors
}

/// Only whether the packs load, which is quicker.
pub fn load(tools: &Arc<Tools>, packs: &Packs) -> Result<(), Error> {
    Rules::load(&tools.for_packs(packs)?, packs, &Options::default()).map(drop)
}

/// Why packs do not load, on one line. The help is left to a full check.
pub fn first_error(error: Error) -> Option<String> {
    let mut first = problems_of(error).into_iter().find(Diagnostic::is_error)?;
    first.help = None;
    Some(first.to_string())
}

fn check_rules(
    tools: &Arc<Tools>,
    packs: &Packs,
    scenarios: &[Scenario],
    problems: &mut Vec<Diagnostic>,
) {
    let options = Options {
        lint_on_failure: true,
        ..Options::default()
    };
    let loaded = noting(Rules::load(tools, packs, &options), problems);
    let is_loaded = loaded.is_some();
    let Some(rules) = loaded.or_else(|| stand_in::rules_without_scripts(tools, packs)) else {
        for scenario in scenarios {
            noting(Rules::check_alone(tools, scenario), problems);
        }
        return problems.extend(stand_in::script_problems(tools, packs, &options));
    };
    for scenario in scenarios {
        let warnings = noting(rules.check(scenario), problems);
        problems.extend(warnings.into_iter().flatten().filter(|_| is_loaded));
    }
    problems.extend(rules.data_warnings());
    if is_loaded {
        problems.extend([rules.program().warnings(), &rules.program().lints()].concat());
        let own = noting(rules.lints(scenarios), problems);
        problems.extend(own.into_iter().flatten());
    }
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
