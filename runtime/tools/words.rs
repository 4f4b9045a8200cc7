//! Figures, names and tables as people read them.

use comfy_table::{CellAlignment, Table, presets};

use super::terminal::plain;
use crate::{Key, Packs, Runtime, Value};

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

/// Game time, as `1:05`. `rate` is the ticks in a second.
pub fn clock(ticks: u64, rate: u32) -> String {
    let seconds = ticks / u64::from(rate);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The packs that were asked for, as `base + my-pack`.
pub fn title(packs: &Packs) -> String {
    let roots = packs.iter().filter(|pack| pack.is_root());
    roots.map(|it| it.name()).collect::<Vec<_>>().join(" + ")
}

/// `12,500`.
pub fn thousands(number: i64) -> String {
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", indicatif::HumanCount(number.unsigned_abs()))
}

/// An army's value: whole, unless that would leave little of it.
pub fn worth(value: f64) -> String {
    match value.abs() < 10.0 {
        true => figure(libm::round(value * 100.0) / 100.0),
        false => thousands(libm::round(value) as i64),
    }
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

/// A type's name for people.
pub fn type_name<'a>(runtime: &'a Runtime, id: &'a str) -> &'a str {
    (runtime.program().unit_type(id)).map_or(id, |it| &it.name)
}

/// What `tostring` gives for a handle.
pub fn name(runtime: &Runtime, handle: &Value) -> String {
    match handle {
        Value::Unit(unit) => format!("{}#{}", runtime.type_of(*unit).unwrap_or("unit"), unit.0),
        other => runtime.json(other).as_str().unwrap_or_default().to_owned(),
    }
}

/// Whether the fields of `unit_replaced` are those of a promotion.
pub fn is_promotion(fields: &crate::Table) -> bool {
    *fields.get("promotion") == Value::Bool(true)
}

/// A value of a running match, much as Lua source would have it.
pub fn literal(runtime: &Runtime, value: &Value) -> String {
    source_with(value, &|it| match it {
        Value::Unit(_) => Some(name(runtime, it)),
        Value::House(_) => Some(format!("house {}", name(runtime, it))),
        Value::Type(id) => Some(format!("type {id}")),
        _ => None,
    })
}

/// Plain data as source that Lua reads back.
pub fn source(value: &Value) -> String {
    source_with(value, &|_| None)
}

/// The same, but wherever `own` gives words for a value, those.
pub fn source_with(value: &Value, own: &dyn Fn(&Value) -> Option<String>) -> String {
    let items: Vec<_> = match value {
        _ if let Some(words) = own(value) => return words,
        Value::Bool(flag) => return flag.to_string(),
        Value::Number(number) => return number.to_string(),
        Value::Text(text) | Value::Type(text) => return format!("{text:?}"),
        Value::List(items) => items.iter().map(|it| source_with(it, own)).collect(),
        Value::Table(table) => (table.iter())
            .map(|(key, value)| format!("{} = {}", field(key), source_with(value, own)))
            .collect(),
        _ => return "nil".to_owned(),
    };
    match items.is_empty() {
        true => "{}".to_owned(),
        false => format!("{{ {} }}", items.join(", ")),
    }
}

/// A key as a table's constructor takes it.
fn field(key: &Key) -> String {
    const KEYWORDS: &str = "and break do else elseif end false for function if in local nil not or \
                            repeat return then true until while";
    let Key::Name(name) = key else {
        return format!("[{key}]");
    };
    let is_name = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || it == '_')
        && name.starts_with(|it: char| !it.is_ascii_digit())
        && !KEYWORDS.split(' ').any(|it| it == &**name);
    if is_name {
        name.to_string()
    } else {
        format!("[{name:?}]")
    }
}
