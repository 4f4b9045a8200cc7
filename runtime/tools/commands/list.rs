//! `list`: the packs that can be named without a path.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use crate::Pack;
use crate::packs::GAME;
use serde::Serialize;

use super::advice;
use super::check::{self, first_error};
use crate::tools::battle::Tools;
use crate::tools::library::store::Store;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Row {
    name: String,
    /// `None` if it is damaged.
    version: Option<String>,
    description: Option<String>,
    authors: Vec<String>,
    license: Option<String>,
    homepage: Option<String>,
    library: bool,
    /// The game that its `game.toml` names.
    game: Option<String>,
    /// The installed file; `None` for a built-in pack.
    path: Option<PathBuf>,
    /// The first reason that it does not load.
    problem: Option<String>,
    #[serde(skip)]
    source: &'static str,
    #[serde(skip)]
    credits: Option<String>,
}

impl Row {
    fn new(pack: &Pack, source: &'static str, problem: Option<String>) -> Self {
        Self {
            name: pack.name().to_owned(),
            version: Some(pack.version().to_owned()),
            description: Some(pack.description().to_owned()).filter(|it| !it.is_empty()),
            authors: pack.authors().to_vec(),
            license: pack.license().map(String::from),
            homepage: pack.homepage().map(String::from),
            library: pack.is_library(),
            game: (pack.data(GAME).ok()).and_then(|it| it.get("name")?.decode().ok()),
            path: None,
            problem,
            source,
            credits: advice::credits(pack),
        }
    }

    fn installed(tools: &Arc<Tools>, (name, path): (String, PathBuf)) -> Self {
        let row = match Pack::read(&path) {
            Ok(pack) => Self::new(&pack, "installed", problem(tools, &pack)),
            Err(error) => Self {
                name,
                description: Some("cannot be read; install it again or remove it".to_owned()),
                problem: first_error(error),
                source: "installed",
                ..Self::default()
            },
        };
        let path = Some(path);
        Self { path, ..row }
    }

    fn built_in(tools: &Arc<Tools>, pack: &Pack, installed: &[Self]) -> Self {
        match (installed.iter()).any(|it| it.name.eq_ignore_ascii_case(pack.name())) {
            true => Self::new(pack, "hidden", None),
            false => Self::new(pack, "built in", problem(tools, pack)),
        }
    }

    /// `width` is that of the longest name.
    fn lines(&self, width: usize) -> Vec<String> {
        let version = self.version.as_deref().unwrap_or("?");
        let marks = [
            self.problem.as_ref().map(|_| "(broken) ".to_owned()),
            self.library.then(|| "(library) ".to_owned()),
            self.game.as_ref().map(|it| format!("(for {it}) ")),
        ];
        let marks = String::from_iter(marks.into_iter().flatten());
        let (name, source) = (&self.name, self.source);
        let description = self.description.as_deref().unwrap_or_default();
        let first = format!("{name:width$}  {version:8} {source:9}  {marks}{description}");
        let problem = (self.problem.as_ref()).map(|it| format!("does not load: {it}"));
        let more = self.credits.iter().chain(&problem);
        let more = more.map(|it| format!("{:width$}  {it}", ""));
        [first].into_iter().chain(more).collect()
    }
}

fn problem(tools: &Arc<Tools>, pack: &Pack) -> Option<String> {
    let load = || {
        let packs = tools.library().finder()?.resolve([pack.clone()])?;
        // A built-in pack can only be broken by an installed one that hides what it needs.
        if packs.iter().any(|it| it.path().is_some()) {
            check::load(tools, &packs)?;
        }
        Ok(())
    };
    load().err().and_then(first_error)
}

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let files = Store::find()?.map(|store| store.packs()).transpose()?;
    let files = files.into_iter().flatten();
    let installed = Vec::from_iter(files.map(|it| Row::installed(tools, it)));
    let built_in = tools.library().built_in()?;
    let built_in = Vec::from_iter((built_in.iter()).map(|it| Row::built_in(tools, it, &installed)));
    if args.json {
        let lists = serde_json::json!({ "installed": installed, "built_in": built_in });
        terminal::print(format!("{lists:#}"));
        return Ok(ExitCode::SUCCESS);
    }
    let rows = || installed.iter().chain(&built_in);
    let width = rows().map(|row| row.name.chars().count()).max();
    for line in rows().flat_map(|row| row.lines(width.unwrap_or(0))) {
        terminal::print(terminal::plain(line.trim_end()));
    }
    Ok(ExitCode::SUCCESS)
}
