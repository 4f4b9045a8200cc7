//! Lets a check go on past a stage that failed.

use std::sync::Arc;

use crate::tools::battle::{Rules, Tools};
use crate::tools::terminal;
use crate::{Diagnostic, Location, Options, Pack, Packs, Program};

/// What else is wrong with packs that do not load. Where only a manifest's own keys are at fault
/// that is everything, and otherwise their syntax.
pub fn problems_behind(tools: &Arc<Tools>, requests: &[String]) -> Vec<Diagnostic> {
    let (mut packs, mut problems, mut is_complete) = (Vec::new(), Vec::new(), true);
    for request in requests {
        if let Ok(pack) = Pack::read(request) {
            packs.push(pack);
        } else if let Some(salvage) = Pack::salvage(request) {
            is_complete &= salvage.is_complete;
            problems.extend(salvage.problems);
            packs.push(salvage.pack);
        } else if let Ok(named) = tools.library().load(std::slice::from_ref(request)) {
            packs.extend(named.iter().filter(|it| it.is_root()).cloned());
        } else {
            is_complete = false;
        }
    }
    problems.extend(packs.iter().flat_map(Pack::syntax_errors));
    if is_complete {
        match tools
            .library()
            .finder()
            .and_then(|finder| finder.resolve(packs))
        {
            Ok(packs) => problems.extend(super::problems(tools, &packs)),
            Err(error) => problems.extend(terminal::problems(&error.into())),
        }
    }
    problems
}

/// The packs' data alone, to hold scenarios to. `None` if it is the data that is at fault.
pub fn rules_without_scripts(tools: &Arc<Tools>, packs: &Packs) -> Option<Rules> {
    Rules::load(tools, &toml_only(packs, &[])?, &Options::default()).ok()
}

/// What is wrong with the scripts, going by as much as can be made of faulty data.
pub fn script_problems(tools: &Tools, packs: &Packs, options: &Options) -> Vec<Diagnostic> {
    let faults = packs.data().err().map(|it| terminal::problems(&it.into()));
    let unreadable: Vec<_> = faults
        .into_iter()
        .flatten()
        .filter_map(|it| it.location.map(|at| *at))
        .collect();
    let Some(data) = toml_only(packs, &unreadable).and_then(|it| it.data().ok()) else {
        return Vec::new();
    };
    let (catalogue, _) = tools.game.rough_catalogue(&data);
    let mut problems = match Program::compile(packs, &tools.game.vocabulary, catalogue, options) {
        Ok(program) => program.lints(),
        Err(error) => terminal::problems(&error.into()),
    };
    // A type that seems to be missing may be in a file that could not be read.
    for at in &unreadable {
        let text = packs.get(&at.pack).and_then(|pack| pack.text(&at.file));
        let text = text.unwrap_or_default().to_lowercase();
        problems.retain(|it| {
            let name = it.unknown_name();
            it.is_error() && !name.is_some_and(|name| text.contains(&name.to_lowercase()))
        });
    }
    problems
}

fn toml_only(packs: &Packs, except: &[Location]) -> Option<Packs> {
    let stripped = |pack: &Pack| {
        let is_kept = |path: &&str| {
            path.ends_with(".toml")
                && !except
                    .iter()
                    .any(|at| at.pack == pack.name() && at.file == *path)
        };
        let kept = pack.files().filter(is_kept);
        Pack::from_files(kept.filter_map(|path| Some((path, pack.text(path)?)))).ok()
    };
    let packs: Vec<_> = packs.iter().map(stripped).collect::<Option<_>>()?;
    Packs::resolve(packs).ok()
}
