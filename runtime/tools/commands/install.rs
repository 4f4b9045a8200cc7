//! `install`: checks packs, then keeps copies that can be named from any folder.

mod plan;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use crate::{Diagnostic, Pack};
use anyhow::bail;

use self::plan::{Arrival, Plan};
use super::advice::Purpose;
use super::pack::difference;
use crate::tools::battle::Tools;
use crate::tools::library::{shipping, store::Store};
use crate::tools::setup::GameArg;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Packs' zips, bundles or folders, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Replace a newer installed version, or one that other packs need
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    game: GameArg,
}

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let tools = &args.game.choose(tools)?;
    let store = Store::open()?;
    let mut named = Vec::new();
    let installed = (args.files.iter())
        .try_for_each(|file| read(tools, file).map(|pack| named.push(pack)))
        .and_then(|()| install(tools, &store, &named, args.force));
    match installed {
        Ok(plan) => announce(tools, &plan).map(|()| ExitCode::SUCCESS),
        Err(error) => Ok(refuse(&error, &store, &named)),
    }
}

fn read(tools: &Tools, file: &Path) -> anyhow::Result<Pack> {
    if !file.exists() {
        let message = format!("cannot find `{}`", file.display());
        bail!(Diagnostic::error(message).help("give the path of a pack's zip or folder"));
    }
    let pack = Pack::read(file)?;
    warn_of_changed_copies(tools, &pack)?;
    Ok(pack)
}

fn install(tools: &Arc<Tools>, store: &Store, named: &[Pack], force: bool) -> anyhow::Result<Plan> {
    // The lock is kept in the store, and an install that fails is not to make one.
    if !store.exists() {
        Plan::new(tools, store, named, force)?;
    }
    let _lock = store.lock()?;
    let plan = Plan::new(tools, store, named, force)?;
    let mut zips = Vec::new();
    for Arrival { pack, .. } in &plan.arrivals {
        zips.push((pack.name(), shipping::zip(&pack.contents()?)?));
    }
    tools.library().change_installed(|| store.put(&zips))?;
    Ok(plan)
}

fn announce(tools: &Arc<Tools>, plan: &Plan) -> anyhow::Result<()> {
    let command = &tools.command;
    for pack in &plan.kept {
        let (name, version) = (pack.name(), pack.version());
        terminal::say(format!(
            "Kept {name} {version}, which is newer than the bundled one."
        ));
    }
    for arrival in &plan.arrivals {
        let (name, version) = (arrival.pack.name(), arrival.pack.version());
        if tools.library().is_built_in(name)? {
            let warning = Diagnostic::warning(format!("this hides the built-in pack `{name}`"));
            let help = format!("`{command} remove {name}` brings that one back");
            terminal::report(&warning.help(help));
        }
        let replaced =
            (arrival.replaces.as_ref()).map(|it| format!(" in place of {}", it.version()));
        let replaced = replaced.unwrap_or_default();
        let rest = match &arrival.brought_by {
            Some(other) => format!(", which {other} needs."),
            None => {
                let packs = tools.library().finder()?.resolve([arrival.pack.clone()])?;
                format!(". {}", Purpose::of(tools, &packs)?.advice(tools, name))
            }
        };
        terminal::say(format!("Installed {name} {version}{replaced}{rest}"));
    }
    Ok(())
}

fn refuse(error: &anyhow::Error, store: &Store, named: &[Pack]) -> ExitCode {
    let status = terminal::fail(error);
    let old = named
        .iter()
        .filter_map(|it| Pack::read(store.path(it.name())).ok());
    let kept = old.map(|old| format!(" {} {} is still in place.", old.name(), old.version()));
    terminal::say(format!(
        "Nothing was installed.{}",
        String::from_iter(BTreeSet::from_iter(kept))
    ));
    status
}

/// A folder may link its own copy of `std`, which the installed pack will not see.
fn warn_of_changed_copies(tools: &Tools, pack: &Pack) -> anyhow::Result<()> {
    let Ok(here) = tools.library().finder()?.resolve([pack.clone()]) else {
        return Ok(());
    };
    for stock in tools.library().built_in()?.iter() {
        let copy = here.get(stock.name());
        let copy = copy.filter(|it| !it.is_root() && it.folder().is_some());
        if let Some(warning) = copy.and_then(|it| difference(it, stock)) {
            terminal::report(&warning);
        }
    }
    Ok(())
}
