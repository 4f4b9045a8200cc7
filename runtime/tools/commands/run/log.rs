//! `--log`: one JSON object to a line, flushed each tick so that other tools can follow it.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Diagnostic, Dropped};
use anyhow::Context;
use serde_json::{Value, json};

use super::Args;
use crate::tools::interrupt::Outlet;
use crate::tools::live::Note;

/// Does nothing if no log was asked for, or once its reader has left.
pub struct Log(Option<(BufWriter<Sink>, PathBuf)>);

struct Sink {
    file: Arc<File>,
    /// For a pipe or the like, which may keep a writer waiting.
    outlet: Option<Outlet>,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(outlet) = &self.outlet else {
            return self.file.write(bytes);
        };
        let (mut file, bytes) = (self.file.clone(), bytes.to_vec());
        outlet.run(move || file.write(&bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Log {
    /// With `--resume` an earlier log goes on.
    pub fn create(args: &Args) -> anyhow::Result<Self> {
        let Some(path) = &args.log else {
            return Ok(Self(None));
        };
        let (outlet, own, goes_on) = (Outlet::new(), path.clone(), args.resume.is_some());
        // A named pipe does not open until it has a reader.
        let opened = outlet.run(move || match goes_on {
            true => File::options().append(true).create(true).open(own),
            false => File::create(own),
        });
        let file = match opened {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(Self(None)),
            other => other.with_context(|| format!("cannot write {}", path.display()))?,
        };
        let sink = Sink {
            file: Arc::new(file),
            outlet: (!path.is_file()).then_some(outlet),
        };
        Ok(Self(Some((BufWriter::new(sink), path.clone()))))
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

/// A log may be of gigabytes, so it is read from its end.
fn last_line(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(path)?, 4096);
    let length = file.metadata()?.len();
    loop {
        let mut end = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(tail)))?;
        file.read_to_end(&mut end)?;
        let last = end
            .split_inclusive(|it| *it == b'\n')
            .next_back()
            .unwrap_or_default();
        if last.len() < end.len() || tail >= length {
            return Ok(last.to_vec());
        }
        tail *= 2;
    }
}
