//! Where a battle starts, from a scenario or a save, and where it may be saved.

use std::path::{Path, PathBuf};

use super::Args;
use crate::Error;
use crate::tools::battle::{Battle, Rules, Save};
use crate::tools::commands::outputs;
use crate::tools::live::{Edition, Start};
use crate::tools::terminal;
use crate::tools::views::Views;

/// Whether `--save` would replace the battle's own source with something poorer.
pub fn would_impoverish(args: &Args, battle: &Battle) -> bool {
    let paths = args.save.as_ref().zip(args.resume.as_ref());
    !args.force
        && !battle.runtime().dropped().is_empty()
        && paths.is_some_and(|(save, source)| outputs::same_file(save, source))
}

/// The first free name of `battle.2.save`, `battle.3.save` and so on.
pub fn sibling(path: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let numbered = path.with_extension(number.to_string());
        numbered.with_added_extension(path.extension().unwrap_or_default())
    };
    let mut names = (2..).map(numbered);
    names
        .find(|it| it.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// Compiles an edition, reports what looks wrong in it, and begins the battle.
pub fn begin(edition: Edition, args: &Args, save: Option<&Save>) -> Result<(Start, Battle), Error> {
    let (start, rules) = Start::new(edition, &args.battle, save)?;
    terminal::report_all(&rules.warnings());
    let battle = battle(&start, args, rules)?;
    Ok((start, battle))
}

pub fn battle(start: &Start, args: &Args, rules: Rules) -> Result<Battle, Error> {
    let battle = start.battle(&args.battle, rules, args.needs_events() || !args.json)?;
    let tick = battle.tick();
    match args.ticks.is_some_and(|it| it < tick) {
        true => Err(Error::Usage(format!(
            "the save is at tick {tick}, and --ticks counts from the battle's start"
        ))),
        false => Ok(battle),
    }
}
