//! `--log`: one JSON object to a line, flushed each tick so that other tools can follow it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use brevet::{Diagnostic, Dropped};
use serde_json::{Value, json};

use super::Args;

/// Does nothing if no log was asked for, or once its reader has left.
pub struct Log(Option<(BufWriter<File>, PathBuf)>);

impl Log {
    pub fn create(args: &Args) -> anyhow::Result<Self> {
        let Some(path) = &args.log else {
            return Ok(Self(None));
        };
        let file =
            File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(Some((BufWriter::new(file), path.clone()))))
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
