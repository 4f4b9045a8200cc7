//! `types`: what an editor needs to complete and check a pack, and the references.
//!
//! `luacats` writes everything that a script can name for lua-language-server, and `reference`
//! for people. All goes into the folder `.brevet`, which is
//! ours to overwrite; the editor's own settings are written only where there are none.

mod bonuses;
mod launch;
mod luacats;
mod markdown;
mod reference;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::api::Api;
use super::outputs::{self, Kind};
use crate::packs::GAME;
use crate::tools::battle::Tools;
use crate::tools::library::shipping::{MANIFEST, write_whole};
use crate::tools::setup::GameArg;
use crate::tools::terminal;
use crate::{Description, Pack};

const GENERATED: &str = ".brevet";
/// The schema of a file that the game gives none for.
const ANY_TABLE: &str = "{ \"additionalProperties\": true }\n";

const OURS: Kind = Kind {
    name: "a file that it wrote",
    begins: |start| {
        let marks = [
            "Written by `brevet types`",
            "\"additionalProperties\"",
            ".brevet/",
        ];
        marks.iter().any(|mark| start.contains(mark))
    },
    streamed: false,
};

/// Each tool's settings file, its text, and what it must mention to be of use.
const SETTINGS: [(&str, &str, &[&str]); 2] = [
    (
        ".luarc.json",
        include_str!("types/luarc.json"),
        &[".brevet/types", "runtime.nonstandardSymbol"],
    ),
    (
        ".taplo.toml",
        include_str!("types/taplo.toml"),
        &[".brevet/schemas"],
    ),
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder that your editor opens: a pack, or a folder of packs
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    game: GameArg,
}

pub fn run(tools: &Arc<Tools>, Args { dir, game }: Args) -> anyhow::Result<ExitCode> {
    let tools = match game.path() {
        Some(_) => game.choose(tools)?,
        None => tools.for_game(game_in(&dir)?),
    };
    write_setup(&tools, &dir)?;
    let generated = dir.join(GENERATED);
    terminal::say(format!(
        "wrote definitions, schemas and references to {}",
        terminal::plain(&generated.display().to_string())
    ));
    Ok(ExitCode::SUCCESS)
}

/// The game of a pack's folder, or the one game of the packs in a folder.
fn game_in(folder: &Path) -> anyhow::Result<Option<Description>> {
    if folder.join(GAME).is_file() {
        return Ok(Some(Description::read(folder.join(GAME))?));
    }
    let inner = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let packs = inner
        .map(|it| it.path())
        .filter(|it| it.join(MANIFEST).is_file());
    let mut files = Vec::from_iter(packs.map(|it| it.join(GAME)).filter(|it| it.is_file()));
    files.sort();
    let games: Vec<_> = files
        .iter()
        .map(Description::read)
        .collect::<Result<_, _>>()?;
    if let Some([one, other]) = games.windows(2).find(|it| it[0].name != it[1].name) {
        let (one, other) = (&one.name, &other.name);
        anyhow::bail!("the packs here are for both `{one}` and `{other}`; choose with --game");
    }
    Ok(games.into_iter().next())
}

/// Writes the definitions, schemas and references into a folder, with settings that point an editor
/// at them.
pub fn write_setup(tools: &Arc<Tools>, folder: &Path) -> anyhow::Result<()> {
    let (generated, api) = (folder.join(GENERATED), Api::new(tools)?);
    write(
        &generated.join("api.md"),
        &reference::page(&api, &tools.game.name),
    )?;
    write(&generated.join("std.md"), &bonuses::page(tools)?)?;
    write(
        &generated.join("types/brevet.lua"),
        &luacats::definitions(&api),
    )?;
    write(
        &generated.join("types/library.lua"),
        include_str!("types/library.d.lua"),
    )?;
    let mut schemas = BTreeMap::from([
        ("mod.json", include_str!("types/manifest.json").to_owned()),
        ("data.json", ANY_TABLE.to_owned()),
        ("scenario.json", ANY_TABLE.to_owned()),
    ]);
    schemas.extend((tools.schemas)());
    for (name, schema) in schemas {
        write(&generated.join("schemas").join(name), &schema)?;
    }
    for (name, text, needed) in SETTINGS {
        let path = folder.join(name);
        if !path.exists() && !path.is_symlink() {
            write(&path, text)?;
        } else if let Ok(own) = std::fs::read_to_string(&path)
            && let Some(needed) = needed.iter().find(|it| !own.contains(**it))
        {
            let example = name.trim_start_matches('.');
            write(&generated.join(example), text)?;
            terminal::say(format!(
                "kept your {name}, which does not use {needed}: copy what it lacks from {GENERATED}/{example}"
            ));
        }
    }
    let path = folder.join(launch::FILE);
    if let (Ok(pack), Err(_)) = (Pack::read(folder), path.symlink_metadata()) {
        write(&path, &launch::configurations(tools, &pack))?;
    }
    Ok(())
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    outputs::check_ours("`types`", path, &OURS)?;
    write_whole(path, text.as_bytes())
}
