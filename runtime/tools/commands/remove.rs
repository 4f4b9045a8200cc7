//! `remove`: takes an installed pack away.

use std::process::ExitCode;

use crate::Diagnostic;
use anyhow::{Context, bail};

use crate::tools::battle::Tools;
use crate::tools::library::store::Store;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The name of an installed pack
    name: String,
}

pub fn run(tools: &Tools, Args { name }: Args) -> anyhow::Result<ExitCode> {
    let store = Store::open()?;
    let _lock = store.exists().then(|| store.lock()).transpose()?;
    let installed = store.packs()?;
    // The name only picks from the list, so it can never reach a file outside the store.
    let Some((_, path)) = installed.iter().find(|it| it.0 == name.to_lowercase()) else {
        if tools.library().is_built_in(&name)? {
            bail!("`{name}` is built in, and only installed packs can be removed");
        }
        let unknown = Diagnostic::unknown("pack", &name, installed.iter().map(|it| &it.0));
        let help = unknown
            .help
            .unwrap_or_else(|| "no packs are installed".to_owned());
        bail!(Diagnostic::error(format!("`{name}` is not installed")).help(help));
    };
    tools.library().change_installed(|| {
        std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
    })?;
    terminal::say(format!("Removed {name}."));
    Ok(ExitCode::SUCCESS)
}
