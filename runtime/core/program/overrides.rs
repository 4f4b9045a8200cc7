//! The host's [`Options`]: values that it sets, and definitions that it leaves out.

use std::collections::BTreeMap;

use super::{Compiled, Options};
use crate::core::vocabulary::usage;
use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::Value;

/// Every setting's value, by full name.
pub(super) fn settings(packs: &Packs, options: &Options) -> Result<BTreeMap<String, Value>, Error> {
    let mut values = BTreeMap::new();
    for pack in packs.iter() {
        for (name, setting) in pack.settings() {
            let name = format!("{}.{name}", pack.name());
            let value = match options.set.iter().rfind(|(key, _)| *key == name) {
                Some((key, text)) => setting
                    .parse(text)
                    .map_err(|problem| cannot_set(key, problem))?,
                None => setting.default.clone(),
            };
            values.insert(name, value);
        }
    }
    Ok(values)
}

pub(super) fn apply(program: &mut Compiled, options: &Options) -> Result<(), Error> {
    for name in &options.without {
        let index = program.definition(name, None).map_err(usage)?;
        program.definitions[index].left_out = true;
    }
    for (key, text) in &options.set {
        if !program.settings.contains_key(key) {
            set_param(program, key, text)?;
        }
    }
    Ok(())
}

fn set_param(program: &mut Compiled, key: &str, text: &str) -> Result<(), Error> {
    let (name, param) = key.rsplit_once('.').unwrap_or_default();
    let found = program
        .by_name
        .get(name)
        .filter(|index| !program.definitions[**index].params.get(param).is_nil());
    let Some(index) = found.copied() else {
        let params = program.definitions.iter().flat_map(|it| {
            it.params
                .iter()
                .map(|(param, _)| format!("{}.{param}", it.name))
        });
        return Err(usage(Diagnostic::unknown(
            "setting or param",
            key,
            params.chain(program.settings.keys().cloned()),
        )));
    };
    let default = program.definitions[index].params.get(param);
    let value = parse(program, text, default).map_err(|problem| cannot_set(key, problem))?;
    let definition = &mut program.definitions[index];
    definition
        .check_param(param, &value)
        .map_err(|problem| cannot_set(key, problem))?;
    definition.forced.set(param, value);
    Ok(())
}

/// Reads a number, a boolean or a table, written as in Lua or TOML. A string needs no quotes.
fn parse(program: &Compiled, text: &str, default: &Value) -> Result<Value, Diagnostic> {
    if matches!(default, Value::Text(_)) {
        return Ok(text.into());
    }
    let literal = text.trim();
    match literal.parse::<f64>() {
        Ok(number) if number.is_finite() => return Ok(number.into()),
        Ok(_) => return Err(Diagnostic::error("NaN and infinity are not values")),
        Err(_) => {}
    }
    if literal.starts_with('{') {
        return lua_table(program, literal);
    }
    let parsed = literal
        .parse::<toml::Value>()
        .ok()
        .and_then(|value| Value::from_data(&value).ok());
    Ok(parsed.unwrap_or_else(|| text.into()))
}

fn lua_table(program: &Compiled, literal: &str) -> Result<Value, Diagnostic> {
    let sandbox = &program.vm.sandbox;
    let chunk = sandbox.compile(
        &program.environments[0],
        "set",
        &format!("return {literal}"),
    );
    let table = chunk.and_then(|chunk| sandbox.call(&chunk, (), program.bulks[0]))?;
    program.plain(&table, "value")
}

fn cannot_set(key: &str, mut problem: Diagnostic) -> Error {
    problem.location = None;
    Error::Usage(format!("cannot set `{key}`: {problem}"))
}
