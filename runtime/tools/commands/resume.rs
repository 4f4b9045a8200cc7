//! `--resume`, for `run` and `play`: what a save notes of its packs, and finding them again.

use std::path::{Component, Path, PathBuf};

use super::new::relative;
use crate::packs::{Sought, canonical};
use crate::tools::battle::{Battle, Save, Tools};
use crate::tools::game::Host;
use crate::tools::library::store::place_of;
use crate::tools::setup::PackArgs;
use crate::tools::terminal;
use crate::{Error, Pack};

/// Makes `PACK` optional for a command that has `--resume`.
pub fn unless_resumed(packs: clap::Arg) -> clap::Arg {
    let help = "Folders, zips, or names of installed or built-in packs [with --resume: the save's]";
    (packs.required(false).required_unless_present("resume")).help(help)
}

/// Saves a battle. Paths are noted from the save's folder, so that the two can be moved together.
pub fn write(battle: &Battle, file: &Path) -> Result<(), Error> {
    let from = canonical(folder_of(file)).ok();
    let way_to = |pack: &Pack| {
        let path = place_of(pack)?;
        Some(relative(from.as_ref()?, path)).filter(|it| is_local(it))
    };
    let roots = battle
        .parts()
        .0
        .program()
        .packs()
        .iter()
        .filter(|it| it.is_root());
    let named = roots.map(|it| (it.name().to_owned(), way_to(it))).collect();
    Save {
        named,
        ..battle.save()
    }
    .write(file)
}

/// Reads a save. If the user has named no packs, its own are found and put in `args`.
pub fn read(
    tools: &Tools,
    file: Option<&Path>,
    args: &mut PackArgs,
) -> Result<Option<Save>, Error> {
    let Some(file) = file else {
        return Ok(None);
    };
    let save = tools.read_save(file)?;
    if args.packs.is_empty() {
        let found = find_packs(tools, &save, folder_of(file))?;
        args.packs = found.iter().map(|it| shortest(it)).collect();
        tell(tools, &save, &args.packs);
    }
    Ok(Some(save))
}

fn find_packs(tools: &Tools, save: &Save, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let sought = save.snapshot.packs().map(|(name, version)| {
        let noted = save.named.get(name);
        let way = noted.and_then(Option::as_deref).filter(|it| is_local(it));
        Sought {
            name,
            version,
            was_named: noted.is_some(),
            path: way.map(|it| folder.join(it)),
        }
    });
    (tools.library().finder()?).recall(&Vec::from_iter(sought), &[folder, Path::new(".")])
}

/// Names what was found, and each pack that is not of the version that the battle had.
fn tell(tools: &Tools, save: &Save, requests: &[String]) {
    terminal::say(format!("Resuming under {}.", requests.join(", ")));
    // If they do not load, the command will say why.
    let Ok(packs) = tools.library().load(requests) else {
        return;
    };
    for (name, had) in save.snapshot.packs() {
        if let Some(now) = packs.get(name).map(Pack::version).filter(|it| *it != had) {
            terminal::say(format!(
                "The save had {name} {had}, and goes on under {now}."
            ));
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

/// A stranger's save must not send us to another machine, as `//host/share` would on Windows.
fn is_local(way: &str) -> bool {
    let mut parts = Path::new(way).components();
    !parts.any(|it| matches!(it, Component::Prefix(_) | Component::RootDir))
}

/// `./mods/../mine` as `mine`. The name of an installed or built-in pack stays as it is.
fn shortest(request: &Path) -> String {
    let short = || {
        let (here, whole) = (canonical(Path::new(".")).ok()?, canonical(request).ok()?);
        let inside = whole.strip_prefix(&here).unwrap_or(&whole).to_str();
        inside.filter(|it| !it.is_empty()).map(String::from)
    };
    let is_path = request.components().count() > 1;
    (is_path.then(short).flatten()).unwrap_or_else(|| request.display().to_string())
}
