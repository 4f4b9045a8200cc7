//! The program started with no command: by a double click, or with packs dropped on it.
//!
//! Only in a [window of its own](window::is_own) does it ask anything. Whatever is chosen there is
//! carried out as an ordinary command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use super::advice::{self, Purpose, quoted};
use super::check;
use crate::packs::may_be_pack;
use crate::tools::battle::Tools;
use crate::tools::interrupt::interrupted;
use crate::tools::library::store::Store;
use crate::tools::{terminal, window};
use crate::{Error, Pack};

/// Carries out a whole command line.
type Obey<'a> = &'a dyn Fn(Vec<OsString>) -> anyhow::Result<ExitCode>;

/// A command line, less the program's name.
type Choice = Option<Vec<OsString>>;

/// The files that were dropped on the program, which after a double click are none. `None` if this
/// is an ordinary command line, to be answered with the help or an error.
pub fn dropped(cli: &clap::Command, args: &[OsString]) -> Option<Vec<PathBuf>> {
    let args = args.get(1..).unwrap_or_default();
    if args
        .first()
        .is_some_and(|it| it == "help" || cli.find_subcommand(it).is_some())
    {
        return None;
    }
    let files = Vec::from_iter(args.iter().map(PathBuf::from));
    let is_dropped = match window::is_own() {
        // Even the error for a file that is no pack must stay to be read.
        true => files.iter().all(|it| it.exists()),
        false => !files.is_empty() && files.iter().all(|it| may_be_pack(it)),
    };
    is_dropped.then_some(files)
}

pub fn run(tools: &Arc<Tools>, files: &[PathBuf], obey: Obey) -> anyhow::Result<ExitCode> {
    if !window::is_own() {
        return advise(tools, files);
    }
    let choice = match files {
        [] => greet(tools),
        files => offer(tools, files),
    };
    let program = OsString::from(&tools.command);
    let status = match choice {
        Ok(None) => return Ok(ExitCode::SUCCESS),
        Ok(Some(args)) => obey([program].into_iter().chain(args).collect()),
        Err(error) => Err(error),
    };
    let status = status.unwrap_or_else(|error| terminal::fail(&error));
    // Ctrl-C is a wish to leave.
    if !interrupted() {
        window::ask("Press Enter to close this window.");
    }
    Ok(status)
}

/// In a shell or a script: says what the packs are, and changes nothing.
fn advise(tools: &Arc<Tools>, files: &[PathBuf]) -> anyhow::Result<ExitCode> {
    let purpose = introduce(tools, files)?;
    let files = Vec::from_iter(files.iter().map(|it| quoted(&it.to_string_lossy()))).join(" ");
    terminal::say(purpose.advice(tools, &files));
    terminal::say(format!("To keep it: {} install {files}", tools.command));
    Ok(ExitCode::SUCCESS)
}

/// Says what these packs are, and sees that they load.
fn introduce(tools: &Arc<Tools>, files: &[PathBuf]) -> Result<Purpose, Error> {
    let packs = tools.library().finder()?.load(files)?;
    for pack in packs.iter().filter(|it| it.is_root()) {
        let bundled = pack
            .bundled()
            .iter()
            .map(|it| format!("{} {}", it.name(), it.version()));
        let bundled = Some(Vec::from_iter(bundled).join(", ")).filter(|it| !it.is_empty());
        let more = [
            advice::credits(pack),
            bundled.map(|it| format!("with {it}")),
        ];
        terminal::say(headline(pack));
        terminal::say_all(more.into_iter().flatten().map(|it| format!("  {it}")));
    }
    check::load(tools, &packs)?;
    Purpose::of(tools, &packs)
}

fn headline(pack: &Pack) -> String {
    match pack.description() {
        "" => format!("{} {}", pack.name(), pack.version()),
        description => format!("{} {}: {description}", pack.name(), pack.version()),
    }
}

fn offer(tools: &Arc<Tools>, files: &[PathBuf]) -> anyhow::Result<Choice> {
    if let [file] = files
        && tools.read_save(file).is_ok()
    {
        let mut resume = OsString::from("--resume=");
        resume.push(file);
        return Ok(Some(vec!["play".into(), resume]));
    }
    let (flags, question) = match introduce(tools, files)? {
        Purpose::Play(flags) => (
            Some(flags),
            "Type p to play it or i to install it, then Enter.",
        ),
        other => {
            terminal::say(other.advice(tools, ""));
            (None, "Type i to install it, then Enter.")
        }
    };
    loop {
        let answer = window::ask(&format!("{question} Enter alone closes this window."));
        match (answer.to_lowercase().as_str(), &flags) {
            ("", _) => return Ok(None),
            ("p" | "play", Some(flags)) => return Ok(command("play", flags, files)),
            ("i" | "install", _) => return Ok(command("install", &[], files)),
            _ => {}
        }
    }
}

fn greet(tools: &Arc<Tools>) -> anyhow::Result<Choice> {
    let (name, playable) = (&tools.command, playable(tools)?);
    terminal::say_all([
        format!("{name} plays, checks and ships mods."),
        format!("To make your own, open a terminal and type: {name} help"),
        String::new(),
    ]);
    for (number, (pack, _)) in (1..).zip(&playable) {
        terminal::say(format!("{number:3}  {}", headline(pack)));
    }
    let question = match playable.is_empty() {
        true => "Drag a pack's zip here, then Enter.",
        false => "Type a number to play that pack, or drag a pack's zip here, then Enter.",
    };
    loop {
        let answer = window::ask(&format!("{question} Enter alone closes this window."));
        let is_chosen = |(number, (pack, _)): &(usize, &(Pack, _))| {
            answer == number.to_string() || answer.eq_ignore_ascii_case(pack.name())
        };
        let file = dragged(&answer);
        if let Some((_, (pack, flags))) = (1..).zip(&playable).find(is_chosen) {
            return Ok(command("play", flags, &[pack.name().into()]));
        } else if answer.is_empty() {
            return Ok(None);
        } else if file.exists() {
            return offer(tools, &[file]);
        }
        terminal::say(format!("`{answer}` is neither in the list nor a file."));
    }
}

/// A terminal puts a dragged path in quotes, or on macOS a backslash before each awkward character.
fn dragged(answer: &str) -> PathBuf {
    match answer.trim_matches(['"', '\'']) {
        path if cfg!(unix) && path == answer => path.replace('\\', "").into(),
        path => path.into(),
    }
}

/// The installed and built-in packs that can be played, each with the flags for that.
fn playable(tools: &Arc<Tools>) -> anyhow::Result<Vec<(Pack, Vec<String>)>> {
    let (finder, built_in) = (tools.library().finder()?, tools.library().built_in()?);
    let installed = Store::find()?.map(|it| it.packs()).transpose()?;
    let installed = installed
        .into_iter()
        .flatten()
        .filter_map(|it| Pack::read(it.1).ok());
    let mut packs = Vec::from_iter(installed);
    let is_hidden = |pack: &Pack, packs: &[Pack]| packs.iter().any(|it| it.key() == pack.key());
    packs.extend(Vec::from_iter(
        built_in.into_iter().filter(|it| !is_hidden(it, &packs)),
    ));
    let with_flags = |pack: Pack| {
        let packs = finder.resolve([pack.clone()]).ok()?;
        match Purpose::of(tools, &packs).ok()? {
            Purpose::Play(flags) => Some((pack, flags)),
            _ => None,
        }
    };
    Ok(packs.into_iter().filter_map(with_flags).collect())
}

fn command(verb: &str, flags: &[String], packs: &[PathBuf]) -> Choice {
    let words = [verb].into_iter().chain(flags.iter().map(String::as_str));
    let words = words.chain(["--"]).map(OsString::from);
    Some(words.chain(packs.iter().map(OsString::from)).collect())
}
