//! `--log`: one JSON object to a line, flushed each tick so that other tools can follow it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Diagnostic, Dropped};
use anyhow::Context;
use serde_json::{Value, json};

use super::Args;
use crate::tools::live::Note;

/// Does nothing if no log was asked for, or once its reader has left.
pub struct Log(Option<(BufWriter<File>, PathBuf)>);

impl Log {
    /// With `--resume` an earlier log goes on.
    pub fn create(args: &Args) -> anyhow::Result<Self> {
        let Some(path) = &args.log else {
            return Ok(Self(None));
        };
        let file = match args.resume {
            Some(_) => File::options().append(true).create(true).open(path),
            None => File::create(path),
        };
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(Some((BufWriter::new(file), path.clone()))))
    }

    /// Joins a battle that is resumed at `tick` to what the log holds. If that goes further than
    /// the save, a line marks the step back.
    pub fn join(&mut self, tick: u64) -> anyhow::Result<()> {
        let Some((file, path)) = self.0.as_mut().filter(|it| it.1.is_file()) else {
            return Ok(());
        };
        let last = last_line(path).with_context(|| format!("cannot read {}", path.display()))?;
        if last.is_empty() {
            return Ok(());
        }
        if !last.ends_with(b"\n") {
            file.write_all(b"\n")?;
        }
        let last = serde_json::from_slice::<Value>(&last).unwrap_or_default();
        let goes_back = last["tick"].as_u64().is_none_or(|last| last > tick);
        self.write(goes_back.then(|| json!({ "tick": tick, "event": "resumed" })))
    }

    /// The lines are made only if there is a log to take them.
    pub fn write(&mut self, lines: impl IntoIterator<Item = Value>) -> anyhow::Result<()> {
        let Some((file, path)) = &mut self.0 else {
            return Ok(());
        };
        // Whole lines go to the buffer, so that a reader does not see half of one.
        let mut lines = lines.into_iter().map(|line| format!("{line}\n"));
        let written = lines.try_for_each(|line| file.write_all(line.as_bytes()));
        match written.and_then(|()| file.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.0 = None,
            other => other.with_context(|| format!("cannot write {}", path.display()))?,
        }
        Ok(())
    }

    pub fn reloaded(
        &mut self,
        tick: u64,
        files: &[String],
        changes: &[String],
        dropped: &[Dropped],
    ) -> anyhow::Result<()> {
        self.write([
            json!({ "tick": tick, "event": "reloaded", "files": files, "changes": changes, "dropped": dropped }),
        ])
    }

    /// The battle is back at `tick`, and goes on from there.
    pub fn undone(&mut self, tick: u64, note: &Note) -> anyhow::Result<()> {
        let note = json!(note);
        self.write([
            json!({ "tick": tick, "event": "edit_undone", "lines": note["lines"], "problems": note["problems"] }),
        ])
    }

    /// The first error's keys stand beside the list of all.
    pub fn reload_failed(&mut self, tick: u64, problems: &[Diagnostic]) -> anyhow::Result<()> {
        let mut line = json!({ "tick": tick, "event": "reload_failed" });
        let first = json!(problems.iter().find(|it| it.is_error()));
        for (key, value) in first.as_object().into_iter().flatten() {
            line[key] = value.clone();
        }
        line["problems"] = json!(problems);
        self.write([line])
    }
}

fn last_line(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut last) = (BufReader::new(File::open(path)?), Vec::new());
    while !file.fill_buf()?.is_empty() {
        last.clear();
        file.read_until(b'\n', &mut last)?;
    }
    Ok(last)
}
