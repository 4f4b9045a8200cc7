//! `brevet types`: what an editor needs to complete and check a pack, and the references.
//!
//! `api` gathers everything that a script can name into one model, which `luacats` writes for
//! lua-language-server and `reference` for people. All goes into the folder `.brevet`, which is
//! ours to overwrite; the editor's own settings are written only where there are none.

mod api;
mod bonuses;
mod luacats;
mod markdown;
mod reference;
mod schemas;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::run::outputs::{self, Kind};
use crate::library::bundle::write_whole;
use crate::{arena, terminal};
use api::Api;

const GENERATED: &str = ".brevet";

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
}

pub fn run(Args { dir }: Args) -> anyhow::Result<ExitCode> {
    write_setup(&dir)?;
    let generated = dir.join(GENERATED);
    let api = Api::new(&arena::vocabulary());
    write(&generated.join("api.md"), &reference::page(&api))?;
    write(&generated.join("std.md"), &bonuses::page()?)?;
    terminal::say(format!(
        "wrote definitions, schemas and references to {}",
        terminal::plain(&generated.display().to_string())
    ));
    Ok(ExitCode::SUCCESS)
}

/// Writes the definitions and schemas into a folder, with settings that point an editor at them.
pub fn write_setup(folder: &Path) -> anyhow::Result<()> {
    let generated = folder.join(GENERATED);
    let definitions = luacats::definitions(&Api::new(&arena::vocabulary()));
    write(&generated.join("types/brevet.lua"), &definitions)?;
    write(
        &generated.join("types/library.lua"),
        include_str!("types/library.d.lua"),
    )?;
    for (name, schema) in schemas::all() {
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
    Ok(())
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    outputs::check_ours("`types`", path, &OURS)?;
    write_whole(path, text.as_bytes())
}
