//! Figures, names and tables as people read them.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use brevet::{Key, Value};
use comfy_table::{CellAlignment, Table, presets};

use crate::arena::{Battle, TICKS_PER_SECOND};
use crate::terminal::plain;

static READER_LEFT: AtomicBool = AtomicBool::new(false);

/// Writes a line to standard output. A closed pipe is no error, but a full disk is.
pub fn say(line: impl Display) -> anyhow::Result<()> {
    match writeln!(anstream::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            READER_LEFT.store(true, Ordering::Relaxed);
            Ok(())
        }
        written => written.context("cannot write to standard output"),
    }
}

/// Whether standard output has turned out to be a closed pipe.
pub fn reader_left() -> bool {
    READER_LEFT.load(Ordering::Relaxed)
}

/// What a script printed, made plain. The tabs that `print` puts between values become spaces.
pub fn printed(text: &str) -> String {
    plain(&text.replace('\t', "  "))
}

/// In bold, where the output is a terminal.
pub fn heading(text: &str) -> String {
    let bold = clap::builder::styling::Style::new().bold();
    format!("{bold}{}{bold:#}", plain(text))
}

/// An indented table. A title that starts with `>` aligns its column to the right.
pub fn columns(titles: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let titles = || titles.iter().map(AsRef::as_ref);
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    if titles().any(|title| !matches!(title, "" | ">")) {
        table.set_header(titles().map(|title| title.trim_start_matches('>')));
    }
    for row in rows {
        table.add_row(row.iter().map(|cell| plain(cell)));
    }
    for (column, title) in table.column_iter_mut().zip(titles()) {
        column.set_padding((2, 0));
        if title.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

pub fn seconds(ticks: f64) -> f64 {
    ticks / f64::from(TICKS_PER_SECOND)
}

/// Game time, as `1:05`.
pub fn clock(ticks: u64) -> String {
    let seconds = ticks / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// `12,500`.
pub fn thousands(number: i64) -> String {
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", indicatif::HumanCount(number.unsigned_abs()))
}

/// `1 test`, `2 tests`.
pub fn count(how_many: usize, thing: &str) -> String {
    let plural = if how_many == 1 { "" } else { "s" };
    format!("{} {thing}{plural}", thousands(how_many as i64))
}

/// A number with up to four decimals, and none that it does not need.
pub fn figure(number: f64) -> String {
    let fixed = format!("{:.4}", number + 0.0);
    fixed.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// What `tostring` gives for a handle.
pub fn name(battle: &Battle, handle: &Value) -> String {
    match handle {
        Value::Unit(unit) => {
            let type_id = battle.runtime().type_of(*unit).unwrap_or("unit");
            format!("{type_id}#{}", unit.0)
        }
        other => battle.json(other).as_str().unwrap_or_default().to_owned(),
    }
}

/// A value much as Lua source would have it.
pub fn literal(battle: &Battle, value: &Value) -> String {
    let braced = |items: Vec<String>| match items.is_empty() {
        true => "{}".to_owned(),
        false => format!("{{ {} }}", items.join(", ")),
    };
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::Unit(_) => name(battle, value),
        Value::House(_) => format!("house {}", name(battle, value)),
        Value::Type(id) => format!("type {id}"),
        Value::List(items) => braced(items.iter().map(|it| literal(battle, it)).collect()),
        Value::Table(table) => {
            let entry = |(key, value): (&Key, _)| match key {
                Key::Index(index) => format!("[{index}] = {}", literal(battle, value)),
                name => format!("{name} = {}", literal(battle, value)),
            };
            braced(table.iter().map(entry).collect())
        }
        _ => "nil".to_owned(),
    }
}
