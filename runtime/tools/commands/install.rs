//! `install`: checks a pack, then keeps a copy that can be named from any folder.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use crate::{Diagnostic, Error, Finder, Pack, Packs};
use anyhow::bail;
use semver::Version;

use super::advice::Purpose;
use super::check;
use super::pack::difference;
use crate::packs::error::ErrorKind;
use crate::tools::battle::Tools;
use crate::tools::library::{bundle, store::Store};
use crate::tools::setup::GameArg;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A pack's zip or folder
    file: PathBuf,
    /// Replace a newer installed version
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    game: GameArg,
}

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let tools = &args.game.choose(tools)?;
    let store = Store::open()?;
    if !args.file.exists() {
        let message = format!("cannot find `{}`", args.file.display());
        bail!(Diagnostic::error(message).help("give the path of a pack's zip or folder"));
    }
    let pack = as_installed(tools, &Pack::read(&args.file)?)?;
    let (name, version) = (pack.name(), pack.version());
    warn_of_changed_copies(tools, &args.file)?;
    // The lock is kept in the store, and an install that fails is not to make one.
    if !store.exists()
        && let Err(error) = plan(tools, &pack, &args.file)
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
    let needed = match plan(tools, &pack, &args.file) {
        Ok(needed) => needed,
        Err(error) => return Ok(refuse(&error, old.as_ref())),
    };
    let put = |pack: &Pack| store.put(pack.name(), &bundle::zip(&pack.contents()?)?);
    tools.library().change_installed(|| {
        for other in &needed {
            put(other)?;
            let (other, version) = (other.name(), other.version());
            terminal::say(format!("Installed {other} {version}, which {name} needs."));
        }
        put(&pack)
    })?;
    let command = &tools.command;
    if tools.library().is_built_in(name)? {
        let warning = Diagnostic::warning(format!("this hides the built-in pack `{name}`"));
        terminal::report(&warning.help(format!("`{command} remove {name}` brings that one back")));
    }
    let replaced = old
        .map(|old| format!(" in place of {}", old.version()))
        .unwrap_or_default();
    let installed = tools.library().finder()?.resolve([pack.clone()])?;
    let next = Purpose::of(tools, &installed)?.advice(tools, name);
    terminal::say(format!("Installed {name} {version}{replaced}. {next}"));
    Ok(ExitCode::SUCCESS)
}

/// From memory a pack sees what it will see once installed, and not the folders beside it now.
fn as_installed(tools: &Tools, pack: &Pack) -> anyhow::Result<Pack> {
    let mut files = bundle::portable(pack)?;
    tools.mark(&mut files);
    Ok(Pack::from_files(&files)?)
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
fn plan(tools: &Arc<Tools>, pack: &Pack, file: &Path) -> anyhow::Result<Vec<Pack>> {
    let stock = tools.library().finder()?;
    if let Ok(packs) = stock.resolve([pack.clone()]) {
        verify(tools, &packs)?;
        return Ok(Vec::new());
    }
    let here = stock.load(&[file])?;
    let store = Store::open()?;
    let built_in = tools.library().built_in()?;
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
        let other = as_installed(tools, other)?;
        verify(tools, &resolve(tools, &finder, &other, &here)?)?;
        finder = finder.built_in(other.clone());
        needed.push(other);
    }
    verify(tools, &resolve(tools, &finder, pack, &here)?)?;
    Ok(needed)
}

/// Where `finder` lacks a pack that is `here`, the error says how to install that one.
fn resolve(tools: &Tools, finder: &Finder, pack: &Pack, here: &Packs) -> Result<Packs, Error> {
    let mut resolved = finder.resolve([pack.clone()]);
    if let Err(Error::Pack(problems)) = &mut resolved {
        for problem in problems {
            let named = (problem.detail.path.first())
                .filter(|_| problem.detail.kind == ErrorKind::Dependency)
                .and_then(|name| here.get(name));
            if let Some(path) = named.filter(|it| !it.is_root()).and_then(Pack::path) {
                let (path, command) = (path.display(), &tools.command);
                problem.help = Some(format!("install it first: {command} install \"{path}\""));
            }
        }
    }
    resolved
}

/// A folder may link its own copy of `std`, which the installed pack will not see.
fn warn_of_changed_copies(tools: &Tools, file: &Path) -> anyhow::Result<()> {
    let Ok(here) = tools.library().load(&[file.display().to_string()]) else {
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

/// Warnings are for the pack's author, and are left out.
fn verify(tools: &Arc<Tools>, packs: &Packs) -> Result<(), Error> {
    let mut errors = check::problems(tools, packs);
    errors.retain(Diagnostic::is_error);
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Error::Pack(errors))
    }
}
