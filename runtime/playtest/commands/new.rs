//! `brevet new`: starts a pack that runs, passes its tests and type-checks as it stands.

mod copy;
mod starter;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use brevet::{Diagnostic, Error, Pack};

use super::types;
use crate::library::{self, bundle, destination::Destination};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make; the pack is named after it
    dir: PathBuf,
    /// The pack to build on: a name, a folder or a zip
    #[arg(long, value_name = "PACK", default_value = "td")]
    on: String,
    /// Start from a copy of this pack, with a copy of `std` to read and change
    #[arg(long, value_name = "PACK", conflicts_with = "on")]
    copy: Option<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let destination = Destination::claim(&args.dir)?;
    let folder = destination.path();
    let name = name_for(folder)?;
    let packs = library::load(&[args.copy.clone().unwrap_or(args.on)])?;
    let base = packs
        .iter()
        .find(|it| it.is_root())
        .context("no pack was loaded")?;
    let files = if args.copy.is_some() {
        check_free(&name, packs.iter().filter(|it| !it.is_root()))?;
        copy::files(&name, base, &packs, folder)?
    } else {
        check_free(&name, packs.iter())?;
        starter::files(&name, base, &packs, folder)?
    };
    destination.write(&files, types::write_setup)?;
    let mut shown = args.dir.display().to_string();
    if shown.contains(' ') {
        shown = format!("\"{shown}\"");
    }
    terminal::say(format!(
        "Made the pack `{name}`. Open its folder in your editor, then try:"
    ));
    terminal::say(format!("  brevet play {shown}"));
    terminal::say(format!("  brevet test {shown}"));
    Ok(ExitCode::SUCCESS)
}

/// `My Pack` gives `my-pack`.
fn name_for(folder: &Path) -> anyhow::Result<String> {
    let written = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let words = written.split(|it: char| !it.is_alphanumeric() && it != '_');
    let name = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let manifest = format!("name = \"{name}\"\nversion = \"1.0.0\"\napi = 1");
    if let Err(Error::Pack(_)) = Pack::from_files([(bundle::MANIFEST, manifest)]) {
        bail!(Diagnostic::error(format!("a pack cannot be named after the folder `{written}`"))
            .help("choose a short name of letters and digits that is not reserved, as `lib` and `con` are"));
    }
    Ok(name)
}

fn check_free<'a>(name: &str, mut needed: impl Iterator<Item = &'a Pack>) -> anyhow::Result<()> {
    if needed.any(|pack| pack.name().eq_ignore_ascii_case(name)) {
        let message = format!("the new pack needs `{name}`, so it cannot have that name too");
        bail!(Diagnostic::error(message).help(format!("choose another, such as `my-{name}`")));
    }
    Ok(())
}

/// The line of `[dependencies]` by which a pack in `folder` finds `needed`.
fn dependency(needed: &Pack, folder: &Path) -> anyhow::Result<toml_edit::Item> {
    let version = semver::Version::parse(needed.version())?;
    let range = match version.major {
        1.. if version.pre.is_empty() => version.major.to_string(),
        _ => needed.version().to_owned(),
    };
    Ok(match needed.folder() {
        Some(target) => linked(&range, &relative(folder, target)),
        None => toml_edit::value(range),
    })
}

fn linked(range: &str, path: &str) -> toml_edit::Item {
    toml_edit::value(toml_edit::InlineTable::from_iter([
        ("version", range),
        ("path", path),
    ]))
}

/// The way from one absolute folder to another, with `/`; `to` itself if it is on another drive.
fn relative(from: &Path, to: &Path) -> String {
    let shared = from
        .components()
        .zip(to.components())
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        return to.to_string_lossy().replace('\\', "/");
    }
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = to
        .components()
        .skip(shared)
        .map(|it| it.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
