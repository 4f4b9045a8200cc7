//! `brevet install`: checks a pack, then keeps a copy that can be named from any folder.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use brevet::{Diagnostic, Error, Finder, Pack, Packs};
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
    let pack = as_installed(&Pack::read(&args.file)?)?;
    let (name, version) = (pack.name(), pack.version());
    warn_of_changed_copies(&args.file)?;
    // The lock is kept in the store, and an install that fails is not to make one.
    if !store.exists()
        && let Err(error) = plan(&pack, &args.file)
    {
        return Ok(refuse(&error, None));
    }
    let _lock = store.lock()?;
    let old = Pack::read(store.path(name)).ok();
    if let Some(old) = &old
        && !args.force
        && Version::parse(old.version())?
            .cmp_precedence(&Version::parse(version)?)
            .is_gt()
    {
        let message = format!(
            "{name} {} is installed, which is newer than {version}",
            old.version()
        );
        bail!(Diagnostic::error(message).help("pass `--force` to replace it"));
    }
    let needed = match plan(&pack, &args.file) {
        Ok(needed) => needed,
        Err(error) => return Ok(refuse(&error, old.as_ref())),
    };
    let put = |pack: &Pack| store.put(pack.name(), &bundle::zip(&pack.contents()?)?);
    library::change_installed(|| {
        for other in &needed {
            put(other)?;
            let (other, version) = (other.name(), other.version());
            terminal::say(format!("Installed {other} {version}, which {name} needs."));
        }
        put(&pack)
    })?;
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

/// From memory a pack sees what it will see once installed, and not the folders beside it now.
fn as_installed(pack: &Pack) -> anyhow::Result<Pack> {
    Ok(Pack::from_files(&bundle::portable(pack)?)?)
}

fn refuse(error: &anyhow::Error, old: Option<&Pack>) -> ExitCode {
    let status = terminal::fail(error);
    let kept = old.map(|old| format!(" {} {} is still in place.", old.name(), old.version()));
    terminal::say(format!(
        "Nothing was installed.{}",
        kept.unwrap_or_default()
    ));
    status
}

/// Checks `pack`, and gives the packs to install before it: those that came beside its zip, and
/// of which none is installed or built in.
fn plan(pack: &Pack, file: &Path) -> anyhow::Result<Vec<Pack>> {
    let stock = library::finder()?;
    if let Ok(packs) = stock.resolve([pack.clone()]) {
        verify(&packs)?;
        return Ok(Vec::new());
    }
    let here = stock.load(&[file])?;
    let store = Store::open()?;
    let built_in = library::built_in()?;
    let is_new = |name: &str| {
        !store.path(name).exists()
            && !built_in
                .iter()
                .any(|it| it.name().eq_ignore_ascii_case(name))
    };
    let (mut finder, mut needed) = (stock.clone(), Vec::new());
    // The folders beside a folder are their author's work in progress.
    for other in here
        .iter()
        .filter(|it| file.is_file() && !it.is_root() && is_new(it.name()))
    {
        let other = as_installed(other)?;
        verify(&resolve(&finder, &other, &here)?)?;
        finder = finder.built_in(other.clone());
        needed.push(other);
    }
    verify(&resolve(&finder, pack, &here)?)?;
    Ok(needed)
}

/// Where `finder` lacks a pack that is `here`, the error says how to install that one.
fn resolve(finder: &Finder, pack: &Pack, here: &Packs) -> Result<Packs, Error> {
    let mut resolved = finder.resolve([pack.clone()]);
    if let Err(Error::Pack(problems)) = &mut resolved {
        for problem in problems {
            let named = problem
                .message
                .split('`')
                .nth(1)
                .and_then(|name| here.get(name));
            if let Some(path) = named.filter(|it| !it.is_root()).and_then(Pack::path) {
                let path = path.display();
                problem.help = Some(format!("install it first: brevet install \"{path}\""));
            }
        }
    }
    resolved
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
fn verify(packs: &Packs) -> Result<(), Error> {
    let mut errors = check::problems(packs);
    errors.retain(Diagnostic::is_error);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Error::Pack(errors))
    }
}
