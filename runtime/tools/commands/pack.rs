//! `pack`: checks and tests a pack as others will get it, then writes it as one zip.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use crate::{AtomicFile, Diagnostic, Pack, Packs};
use anyhow::{Context, bail};

use super::{check, test};
use crate::tools::battle::Tools;
use crate::tools::library::bundle;
use crate::tools::setup::GameArg;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder
    #[arg(default_value = ".")]
    dir: String,
    /// The zip to write [default: NAME-VERSION.zip]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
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
    let mut files = bundle::portable(pack)?;
    // Zips made earlier would nest, each in the next.
    files.retain(|path, _| {
        !pack
            .folder()
            .is_some_and(|it| is_zip_of(&it.join(path), pack))
    });
    tools.mark(&mut files);
    let shipped = Pack::from_files(&files)?;
    let there = as_received(tools, &shipped, &here)?;
    // What was odd about the files' encoding does not show in the copy, which is UTF-8.
    let found = [
        check::outdated(tools, &here),
        check::problems(tools, &there),
    ]
    .concat();
    let problems = check::tidy([here.warnings(), &found].concat());
    terminal::report_all(&problems);
    if problems.iter().any(Diagnostic::is_error) || !test::run_all(tools, &there)? {
        terminal::say("Nothing was written.");
        return Ok(ExitCode::FAILURE);
    }
    let zip = bundle::zip(&files)?;
    bundle::write_whole(&output, &zip)?;
    for extra in files.keys().filter(|path| shipped.text(path).is_none()) {
        terminal::say(format!("Also packed {extra}"));
    }
    let (count, size) = (files.len(), zip.len().div_ceil(1000));
    terminal::say(format!(
        "Wrote {}: {name} {version}, {count} files, {size} kB.",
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

/// `pack` with the dependencies that a stranger would give it: the built-in ones wherever they
/// fit, whatever copies the author keeps.
fn as_received(tools: &Tools, pack: &Pack, here: &Packs) -> anyhow::Result<Packs> {
    let mut finder = tools.library().built_in_finder();
    let built_in = tools.library().built_in()?;
    let mut notes = Vec::new();
    for own in here.iter().filter(|it| !it.is_root()) {
        let name = own.name();
        match built_in.iter().find(|it| it.name() == name) {
            Some(stock) if stock.version() == own.version() => notes.extend(difference(own, stock)),
            _ => {
                finder = finder.built_in(own.clone());
                let message = format!(
                    "`{name}` {} is needed too, and is not in the zip",
                    own.version()
                );
                notes.push(Diagnostic::warning(message).help("pack it as well, and send both"));
            }
        }
    }
    terminal::report_all(&notes);
    Ok(finder.resolve([pack.clone()])?)
}

/// A warning if a pack's author has changed their copy of a built-in pack, which does not travel.
pub fn difference(own: &Pack, stock: &Pack) -> Option<Diagnostic> {
    let is_rules = |path: &&str| {
        *path != bundle::MANIFEST && !path.starts_with("tests/") && !path.starts_with("scenarios/")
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
