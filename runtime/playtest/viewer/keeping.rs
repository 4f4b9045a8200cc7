//! What to paste, and where, to keep a value that was set in the page.

use brevet::{DefinitionInfo, Key, Pack, Packs, SettingInfo, Value};
use serde::Serialize;

#[derive(Serialize)]
pub struct Keeper {
    line: String,
    advice: String,
}

/// No script can change a setting: only its manifest and `--set` can.
pub fn of_setting(packs: &Packs, asked_for: &[String], setting: &SettingInfo) -> Keeper {
    let SettingInfo {
        pack, name, value, ..
    } = setting;
    let text = value.as_text();
    if packs.get(pack).and_then(Pack::folder).is_some() {
        let value = text.map_or_else(|| lua(value), |it| serde_json::json!(it).to_string());
        return Keeper {
            line: format!("default = {value}"),
            advice: format!(
                "A setting is not for scripts to change. Put this in place of the `default` under `[settings.{name}]` in {pack}/mod.toml."
            ),
        };
    }
    let value = text.map_or_else(|| lua(value), str::to_owned);
    let flag = ["--set".to_owned(), format!("{pack}.{name}={value}")];
    let words = asked_for.iter().chain(&flag).map(|word| {
        let is_plain = |it: char| it.is_alphanumeric() || "-_=./".contains(it);
        match word.chars().all(is_plain) {
            true => word.clone(),
            false => format!("\"{}\"", word.replace('"', "\\\"")),
        }
    });
    Keeper {
        line: format!("brevet play {}", Vec::from_iter(words).join(" ")),
        advice: format!(
            "No file of yours can keep it: scripts cannot change a setting, and `{pack}` is not loaded from a folder. Start with this command instead."
        ),
    }
}

/// `keys` are the params that have been set.
pub fn of_params(packs: &Packs, definition: &DefinitionInfo, keys: &[&Key]) -> Keeper {
    let is_set = |key: &Key| keys.contains(&key);
    let with = definition.tuned.iter().filter(|(key, _)| is_set(key));
    let with = Value::Table(with.map(|(key, it)| (key.clone(), it.clone())).collect());
    let mut tunes = definition.tunes.iter();
    let rival = tunes.rfind(|(_, with)| with.iter().any(|(key, _)| is_set(key)));
    let rival = rival.map(|(at, _)| at);

    let after = &rival.unwrap_or(&definition.location).pack;
    let follows = |it: &Pack| it.name() == after || it.dependencies().contains(after);
    let is_own = |it: &&Pack| it.is_root() && it.folder().is_some();
    let place = match (packs.iter().filter(is_own).rfind(|it| follows(it)), rival) {
        (Some(home), Some(at)) if home.name() == after => {
            format!("at the end of {}/{}", at.pack, at.file)
        }
        (Some(home), _) => format!("into any script of `{}`", home.name()),
        (None, _) => format!("into a script of a pack of your own that depends on `{after}`"),
    };
    let reason =
        rival.map(|at| format!(" It must run after the `tune` at {at}, or that one wins."));
    Keeper {
        line: format!("tune({:?}, {{ with = {} }})", definition.name, lua(&with)),
        advice: format!("Paste this {place}.{}", reason.unwrap_or_default()),
    }
}

/// A param's value as source that Lua reads back.
pub fn lua(value: &Value) -> String {
    let items: Vec<_> = match value {
        Value::Bool(flag) => return flag.to_string(),
        Value::Number(number) => return number.to_string(),
        Value::Text(text) | Value::Type(text) => return format!("{text:?}"),
        Value::List(items) => items.iter().map(lua).collect(),
        Value::Table(table) => (table.iter())
            .map(|(key, value)| format!("{} = {}", field(key), lua(value)))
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
