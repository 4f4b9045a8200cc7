//! `brevet install`: checks a pack, then keeps a copy that can be named from any folder.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use brevet::{Diagnostic, Error, Pack};
use semver::Version;

use super::check;
use super::pack::difference;
use crate::library::{self, bundle, store::Store};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A pack's zip or folder
    file: PathBuf,
    /// Replace a newer installed version
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let store = Store::open()?;
    if !args.file.exists() {
        let message = format!("cannot find `{}`", args.file.display());
        bail!(Diagnostic::error(message).help("give the path of a pack's zip or folder"));
    }
    let files = bundle::portable(&Pack::read(&args.file)?)?;
    // From memory it sees what it will see once installed, and not the folders beside it now.
    let pack = Pack::from_files(&files)?;
    let (name, version) = (pack.name(), pack.version());
    let old = Pack::read(store.path(name)).ok();
    if let Some(old) = &old
        && !args.force
        && Version::parse(old.version())? > Version::parse(version)?
    {
        let message = format!(
            "{name} {} is installed, which is newer than {version}",
            old.version()
        );
        bail!(Diagnostic::error(message).help("pass `--force` to replace it"));
    }
    warn_of_changed_copies(&args.file)?;
    if let Err(error) = verify(&pack) {
        let status = terminal::fail(&error.into());
        let kept = old.map(|old| format!(" {name} {} is still in place.", old.version()));
        terminal::say(format!(
            "Nothing was installed.{}",
            kept.unwrap_or_default()
        ));
        return Ok(status);
    }
    let zip = bundle::zip(&files)?;
    library::change_installed(|| store.put(name, &zip))?;
    if library::built_in()?
        .iter()
        .any(|it| it.name().eq_ignore_ascii_case(name))
    {
        let warning = Diagnostic::warning(format!("this hides the built-in pack `{name}`"));
        terminal::report(&warning.help(format!("`brevet remove {name}` brings that one back")));
    }
    let replaced = old
        .map(|old| format!(" in place of {}", old.version()))
        .unwrap_or_default();
    terminal::say(format!(
        "Installed {name} {version}{replaced}. Try: brevet play {name}"
    ));
    Ok(ExitCode::SUCCESS)
}

/// A folder may link its own copy of `std`, which the installed pack will not see.
fn warn_of_changed_copies(file: &Path) -> anyhow::Result<()> {
    let Ok(here) = library::load(&[file.display().to_string()]) else {
        return Ok(());
    };
    for stock in library::built_in()?.iter() {
        let copy = here.get(stock.name());
        let copy = copy.filter(|it| !it.is_root() && it.folder().is_some());
        if let Some(warning) = copy.and_then(|it| difference(it, stock)) {
            terminal::report(&warning);
        }
    }
    Ok(())
}

/// Warnings are for the pack's author, and are left out.
fn verify(pack: &Pack) -> Result<(), Error> {
    let mut errors = check::problems(&library::finder()?.resolve([pack.clone()])?);
    errors.retain(Diagnostic::is_error);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Error::Pack(errors))
    }
}
