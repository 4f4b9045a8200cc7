//! `pack`: checks and tests a pack as others will get it, then writes it as one zip.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use crate::{AtomicFile, Diagnostic, Finder, Pack, Packs};
use anyhow::{Context, bail};

use super::{advice, check, test};
use crate::tools::battle::Tools;
use crate::tools::library::shipping;
use crate::tools::setup::GameArg;
use crate::tools::{terminal, words};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder
    #[arg(default_value = ".")]
    dir: String,
    /// The zip to write [default: NAME-VERSION.zip]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put in every pack that it needs, other than the built-in ones
    #[arg(long)]
    bundle: bool,
    /// Overwrite a file that is not an earlier zip of this pack
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    game: GameArg,
}

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let here = tools.library().load(&[args.dir])?;
    let tools = &args.game.choose(tools)?.for_packs(&here)?;
    let pack = here
        .iter()
        .find(|it| it.is_root())
        .context("no pack was loaded")?;
    let (name, version) = (pack.name(), pack.version());
    let output = args
        .output
        .unwrap_or_else(|| format!("{name}-{version}.zip").into());
    if !args.force {
        check_output(&output, pack)?;
    }
    if output.exists() {
        let shown = output.display();
        AtomicFile::create(&output).with_context(|| format!("cannot write {shown}"))?;
    }
    let mut files = files_of(tools, pack, pack)?;
    let needed = needed(tools, &here)?;
    let (carried, left_out) = match args.bundle {
        true => (needed, Vec::new()),
        false => (Vec::new(), needed),
    };
    for other in &carried {
        shipping::add(&mut files, other.name(), files_of(tools, other, pack)?)?;
    }
    let shipped = Pack::from_files(&files)?;
    let finder = as_received(tools, &left_out);
    let there = finder.resolve([shipped.clone()])?;
    // What was odd about the files' encoding does not show in the copy, which is UTF-8.
    let mut found = [
        check::outdated(tools, &here),
        check::problems(tools, &there),
    ]
    .concat();
    // `install` checks each by itself, and would refuse the whole bundle.
    for other in shipped.bundled() {
        let alone = finder.resolve_among(other, shipped.bundled())?;
        found.extend(check::errors(tools, &alone));
    }
    let problems = check::tidy([here.warnings(), &found].concat());
    terminal::report_all(&problems);
    if problems.iter().any(Diagnostic::is_error) || !test::run_all(tools, &there)? {
        terminal::say("Nothing was written.");
        return Ok(ExitCode::FAILURE);
    }
    let zip = shipping::zip(&files)?;
    shipping::write_whole(&output, &zip)?;
    for extra in shipped.contents()?.keys() {
        if shipped.text(extra).is_none() {
            terminal::say(format!("Also packed {extra}"));
        }
    }
    for other in shipped.bundled() {
        let credits = advice::credits(other).map(|it| format!(" ({it})"));
        let (name, version, credits) = (other.name(), other.version(), credits.unwrap_or_default());
        terminal::say(format!("Bundled {name} {version}{credits}"));
    }
    let (count, size) = (words::count(files.len(), "file"), zip.len().div_ceil(1000));
    terminal::say(format!(
        "Wrote {}: {name} {version}, {count}, {size} kB.",
        output.display()
    ));
    Ok(ExitCode::SUCCESS)
}

fn check_output(output: &Path, pack: &Pack) -> anyhow::Result<()> {
    let shown = output.display();
    if output.is_dir() {
        bail!(
            Diagnostic::error(format!("{shown} is a folder")).help(format!(
                "give a file's name, as in `-o {}.zip`",
                pack.name()
            ))
        );
    }
    if output.exists() && !is_zip_of(output, pack) {
        let message = format!("{shown} exists, and is not a zip of `{}`", pack.name());
        bail!(
            Diagnostic::error(message)
                .help("choose another name, or pass `--force` to overwrite it")
        );
    }
    Ok(())
}

fn is_zip_of(path: &Path, pack: &Pack) -> bool {
    Pack::read(path).is_ok_and(|other| other.name() == pack.name() && other.folder().is_none())
}

/// The files of `pack`, as they go into the zip of `root`.
fn files_of(tools: &Tools, pack: &Pack, root: &Pack) -> anyhow::Result<shipping::Files> {
    let mut files = shipping::portable(pack)?;
    // Zips made earlier would nest, each in the next.
    if let Some(folder) = pack.folder() {
        let is_earlier = |path: &Path| is_zip_of(path, pack) || is_zip_of(path, root);
        files.retain(|path, _| !is_earlier(&folder.join(path)));
    }
    tools.mark(&mut files);
    Ok(files)
}

/// The dependencies that a stranger lacks. They have the built-in ones, whatever copies the author keeps.
fn needed<'a>(tools: &Tools, here: &'a Packs) -> anyhow::Result<Vec<&'a Pack>> {
    let (built_in, mut needed) = (tools.library().built_in()?, Vec::new());
    for own in here.iter().filter(|it| !it.is_root()) {
        match built_in.iter().find(|it| it.name() == own.name()) {
            Some(stock) if stock.version() == own.version() => {
                terminal::report_all(&difference(own, stock));
            }
            _ => needed.push(own),
        }
    }
    Ok(needed)
}

/// Finds packs as a stranger would who was also sent those that are `left_out`, and warns of each.
fn as_received(tools: &Tools, left_out: &[&Pack]) -> Finder {
    let warn = |pack: &&Pack| {
        let (name, version) = (pack.name(), pack.version());
        let message = format!("`{name}` {version} is needed too, and is not in the zip");
        Diagnostic::warning(message).help("add `--bundle` to put it in, or pack it and send both")
    };
    terminal::report_all(&Vec::from_iter(left_out.iter().map(warn)));
    let left_out = left_out.iter().copied().cloned();
    left_out.fold(tools.library().built_in_finder(), Finder::built_in)
}

/// A warning if a pack's author has changed their copy of a built-in pack, which does not travel.
pub fn difference(own: &Pack, stock: &Pack) -> Option<Diagnostic> {
    let is_rules = |path: &&str| {
        *path != shipping::MANIFEST
            && !path.starts_with("tests/")
            && !path.starts_with("scenarios/")
    };
    let mut paths = own.files().chain(stock.files()).filter(is_rules);
    let path = paths.find(|path| own.text(path) != stock.text(path))?;
    let name = own.name();
    let message = format!("your copy of `{name}` has changes (in {path}) that are left behind");
    let help = format!(
        "a zipped or installed pack gets the built-in `{name}`, so that is what is checked; \
         move your changes into the pack, with `tune`, `override` or a bonus of its own"
    );
    Some(Diagnostic::warning(message).help(help))
}
