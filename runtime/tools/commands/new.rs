//! `new`: starts a pack that runs, passes its tests and type-checks as it stands.

mod copy;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use crate::{Diagnostic, Error, Options, Pack, Packs};
use anyhow::{Context, bail};

use super::types;
use crate::packs::GAME;
use crate::tools::battle::{Rules, Tools};
use crate::tools::library::destination::Destination;
use crate::tools::library::shipping::{self, Files};
use crate::tools::library::store::place_of;
use crate::tools::setup::GameArg;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make; the pack is named after it
    dir: PathBuf,
    /// The pack to build on: a name, a folder or a zip [default: the game's usual one]
    #[arg(long, value_name = "PACK")]
    on: Option<String>,
    /// Start from a copy of this pack, with a copy of `std` to read and change
    #[arg(long, value_name = "PACK", conflicts_with = "on")]
    copy: Option<String>,
    #[command(flatten)]
    game: GameArg,
}

/// A bonus in the runtime's own words, which every game has.
const PLAIN_STARTER: [(&str, &str); 2] = [
    ("drill.lua", include_str!("new/template/bonus.lua")),
    ("tests/drill.lua", include_str!("new/template/test.lua")),
];

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let destination = Destination::claim(&args.dir)?;
    let folder = destination.path();
    let name = name_for(folder)?;
    let tools = args.game.choose(tools)?;
    let wanted = args.copy.clone().or(args.on).or(tools.base.clone());
    let has_base = wanted.is_some();
    let packs = (tools.library()).load(&[wanted.unwrap_or_else(|| "std".to_owned())])?;
    let tools = tools.for_packs(&packs)?;
    tools.check_game(&packs)?;
    if !has_base && Rules::load(&tools, &packs, &Options::default()).is_err() {
        bail!("this game needs a base pack; name it with --on");
    }
    let base = packs.iter().find(|it| it.is_root());
    let base = base.context("no pack was loaded")?;
    let mut files = if args.copy.is_some() {
        check_free(&name, packs.iter().filter(|it| !it.is_root()))?;
        copy::files(&name, base, &packs, folder)?
    } else {
        check_free(&name, packs.iter())?;
        starter(&tools, &name, base, &packs, folder)?
    };
    // The file itself, with its author's comments.
    if let Some(path) = args.game.path().filter(|_| tools.marks_packs) {
        files.insert(GAME.to_owned(), std::fs::read(path)?);
    }
    tools.mark(&mut files);
    destination.write(&files, |folder| types::write_setup(&tools, folder))?;
    let shown = super::advice::quoted(&args.dir.display().to_string());
    terminal::say(format!(
        "Made the pack `{name}`. Open its folder in your editor, then try:"
    ));
    let verbs: &[_] = match tools.can_play {
        true if args.copy.is_some() && base.is_library() => &["check", "test"],
        true => &["play", "test"],
        false => &["check"],
    };
    for verb in verbs {
        terminal::say(format!("  {} {verb} {shown}", tools.command));
    }
    Ok(ExitCode::SUCCESS)
}

fn starter(
    tools: &Tools,
    name: &str,
    base: &Pack,
    packs: &Packs,
    folder: &Path,
) -> anyhow::Result<Files> {
    let (description, texts) = match tools.starter {
        Some(own) => own(name, packs)?,
        None => {
            let texts = PLAIN_STARTER.map(|(path, text)| (path.to_owned(), text.to_owned()));
            ("Units earn experience by drilling".to_owned(), texts.into())
        }
    };
    let mut files: Files = texts
        .into_iter()
        .map(|(path, it)| (path, it.into()))
        .collect();
    let description = toml_edit::value(description);
    let manifest = format!(
        "name = \"{name}\"\nversion = \"1.0.0\"\napi = 1\ndescription = {description}\n\n[dependencies]\n"
    );
    files.insert(shipping::MANIFEST.to_owned(), manifest.into());
    let line = dependency(base, folder)?;
    shipping::edit_manifest(&mut files, |it| it["dependencies"][base.name()] = line)?;
    Ok(files)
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
    if let Err(Error::Pack(_)) = Pack::from_files([(shipping::MANIFEST, manifest)]) {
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
    let range = range_of(needed)?;
    Ok(match place_of(needed) {
        Some(target) => linked(&range, &relative(folder, target)),
        None => toml_edit::value(range),
    })
}

fn range_of(needed: &Pack) -> anyhow::Result<String> {
    let version = semver::Version::parse(needed.version())?;
    Ok(match version.major {
        1.. if version.pre.is_empty() => version.major.to_string(),
        _ => needed.version().to_owned(),
    })
}

fn linked(range: &str, path: &str) -> toml_edit::Item {
    toml_edit::value(toml_edit::InlineTable::from_iter([
        ("version", range),
        ("path", path),
    ]))
}

/// The way from one absolute folder to another, with `/`; `to` itself if it is on another drive.
pub(super) fn relative(from: &Path, to: &Path) -> String {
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
