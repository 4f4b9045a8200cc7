//! `large_1k` under `brevet debug`, with breakpoints whose condition never holds.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};

use super::{OWN, ROUNDS, TICKS_A_SECOND, fight};

struct Editor(ChildStdin, BufReader<ChildStdout>);

impl Editor {
    fn next(&mut self) -> Result<Json> {
        let mut head = String::new();
        self.1.read_line(&mut head)?;
        self.1.read_line(&mut head)?;
        let length = head.trim().rsplit(' ').next().context("no header")?;
        let body = (&mut self.1).take(length.parse()?);
        Ok(serde_json::from_reader(body)?)
    }

    fn ask(&mut self, command: &str, arguments: Json) -> Result<Json> {
        let request =
            json!({ "seq": 1, "type": "request", "command": command, "arguments": arguments });
        let text = request.to_string();
        write!(self.0, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        loop {
            let mut message = self.next()?;
            if message["type"] == "response" {
                ensure!(message["success"] == true, "{message}");
                return Ok(message["body"].take());
            }
        }
    }
}

/// The seconds that the battle takes, and its output. Each line of each script whose name has
/// `part` gets a breakpoint.
fn debug(part: &str) -> Result<(f64, String)> {
    let mut command = Command::new(OWN);
    let command = command
        .arg("debug")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn()?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let mut editor = pipes
        .map(|it| Editor(it.0, BufReader::new(it.1)))
        .context("no pipes")?;
    editor.ask("launch", json!({ "packs": ["ra"], "scenario": "large_1k" }))?;
    let sources = editor.ask("loadedSources", json!({}))?["sources"].take();
    let is_chosen = |it: &&Json| it["name"].as_str().is_some_and(|it| it.contains(part));
    let chosen = Vec::from_iter(sources.as_array().into_iter().flatten().filter(is_chosen));
    ensure!(
        chosen.is_empty() == (part == NONE),
        "no script is named `{part}`"
    );
    for source in chosen {
        let text = editor.ask(
            "source",
            json!({ "sourceReference": source["sourceReference"] }),
        )?;
        let lines = 1..=text["content"].as_str().map_or(0, |it| it.lines().count());
        let breakpoints = lines.map(|line| json!({ "line": line, "condition": NEVER }));
        editor.ask(
            "setBreakpoints",
            json!({ "source": source, "breakpoints": Json::from_iter(breakpoints) }),
        )?;
    }
    let (began, mut output) = (Instant::now(), String::new());
    editor.ask("configurationDone", json!({}))?;
    loop {
        let event = editor.next()?;
        ensure!(event["event"] != "stopped", "it stopped: {event}");
        output += event["body"]["output"].as_str().unwrap_or_default();
        if event["event"] == "terminated" {
            break;
        }
    }
    let seconds = began.elapsed().as_secs_f64();
    drop(editor);
    child.wait()?;
    Ok((seconds, output))
}

const NONE: &str = "no script";
/// It reads no game, which a `stats` function may not.
const NEVER: &str = "#tostring(math.pi) == 0";

pub fn debugging() -> Result<()> {
    let (usual, _) = fight(OWN, &["ra", "--scenario", "large_1k"])?;
    let checksum = usual["checksum"].as_str().context("no checksum")?;
    let length = usual["ticks"].as_f64().context("no ticks")? / TICKS_A_SECOND as f64;
    let parts = [NONE, "std/xp_by_damage.lua", ".lua"];
    let mut times = parts.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (part, times) in parts.iter().zip(&mut times) {
            let (seconds, output) = debug(part)?;
            ensure!(output.contains(checksum), "it ended otherwise: {output}");
            times.push(seconds);
        }
    }
    times.iter_mut().for_each(|it| it.sort_by(f64::total_cmp));
    for (part, own) in parts.iter().zip(&times) {
        let (seconds, bare) = (own[ROUNDS / 2], times[0][ROUNDS / 2]);
        println!(
            "a false condition on each line of {part:<22}{:>6.1} times real time, {:.1} times as long as with none",
            length / seconds,
            seconds / bare
        );
    }
    Ok(())
}
