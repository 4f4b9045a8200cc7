//! What to paste, and where, to keep a value that was set in the page.

use crate::{DefinitionInfo, Key, Pack, Packs, SettingInfo, Value};
use serde::Serialize;

use crate::tools::words::source as lua;

#[derive(Serialize)]
pub struct Keeper {
    line: String,
    advice: String,
}

/// No script can change a setting: only its manifest and `--set` can. `command` is the words that
/// started the battle, or none in a running game.
pub fn of_setting(packs: &Packs, command: &[String], setting: &SettingInfo) -> Keeper {
    let SettingInfo {
        pack, name, value, ..
    } = setting;
    let text = value.as_text();
    if command.is_empty() || packs.get(pack).and_then(Pack::folder).is_some() {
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
    let words = command.iter().chain(&flag).map(|word| {
        let is_plain = |it: char| it.is_alphanumeric() || "-_=./".contains(it);
        match word.chars().all(is_plain) {
            true => word.clone(),
            false => format!("\"{}\"", word.replace('"', "\\\"")),
        }
    });
    Keeper {
        line: Vec::from_iter(words).join(" "),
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
