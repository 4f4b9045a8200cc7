//! `list`: the packs that can be named without a path.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::Pack;
use crate::packs::GAME;
use serde::Serialize;

use crate::tools::battle::Tools;
use crate::tools::library::store::Store;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    name: String,
    /// `None` if it is damaged.
    version: Option<String>,
    description: String,
    /// The game that its `game.toml` names.
    game: Option<String>,
    /// The installed file; `None` for a built-in pack.
    path: Option<PathBuf>,
}

impl Row {
    fn new(pack: &Pack, path: Option<PathBuf>) -> Self {
        Self {
            name: pack.name().to_owned(),
            version: Some(pack.version().to_owned()),
            description: pack.description().to_owned(),
            game: (pack.data(GAME).ok()).and_then(|it| it.get("name")?.decode().ok()),
            path,
        }
    }

    fn installed((name, path): (String, PathBuf)) -> Self {
        match Pack::read(&path) {
            Ok(pack) => Self::new(&pack, Some(path)),
            Err(error) => Self {
                description: format!("cannot be read; install it again or remove it: {error}"),
                name,
                version: None,
                game: None,
                path: Some(path),
            },
        }
    }
}

pub fn run(tools: &Tools, args: Args) -> anyhow::Result<ExitCode> {
    let files = Store::find()?.map(|store| store.packs()).transpose()?;
    let installed: Vec<_> = files.into_iter().flatten().map(Row::installed).collect();
    let built_in: Vec<_> = tools
        .library()
        .built_in()?
        .iter()
        .map(|it| Row::new(it, None))
        .collect();
    if args.json {
        let lists = serde_json::json!({ "installed": installed, "built_in": built_in });
        terminal::print(format!("{lists:#}"));
        return Ok(ExitCode::SUCCESS);
    }
    let rows = || installed.iter().chain(&built_in);
    let width = rows()
        .map(|row| row.name.chars().count())
        .max()
        .unwrap_or(0);
    for row in rows() {
        let source = match row.path {
            Some(_) => "installed",
            None if installed
                .iter()
                .any(|it| it.name.eq_ignore_ascii_case(&row.name)) =>
            {
                "hidden"
            }
            None => "built in",
        };
        let version = row.version.as_deref().unwrap_or("?");
        let game = (row.game.as_ref()).map_or(String::new(), |it| format!("(for {it}) "));
        let line = format!(
            "{:width$}  {version:8} {source:9}  {game}{}",
            row.name, row.description
        );
        terminal::print(terminal::plain(line.trim_end()));
    }
    Ok(ExitCode::SUCCESS)
}
