//! Reads a definition's keys one by one, noting every problem on its own line.

use mlua::Value as Lua;
use xxhash_rust::xxh3::xxh3_64;

use super::{Definition, EventHandler, Every, Handler, Home, Stats, check_period};
use crate::core::catalogue::{names, texts};
use crate::core::program::declare::{Statement, Verb};
use crate::core::program::modifiers::FOR_ITS_UNITS;
use crate::core::program::{Cast, Compiled, cast, events};
use crate::core::sandbox::luau::Pinned;
use crate::core::sandbox::{Sandbox, raised};
use crate::packs::error::Diagnostic;
use crate::packs::value::{Table, Value};

const KEYS: [&str; 21] = [
    "summary", "params", "state", "stats", "before", "on", "every", "tick", "aligned", "timers",
    "priority", "migrate", "progress", "was", "of", "cast", "lasting", "stacks", "tags", "immune",
    "statuses",
];

/// Among a definition's `tags`, `immune` or `statuses`.
const MOST_NAMES: usize = 32;
const LONGEST_NAME: usize = 100;

struct Reader<'a> {
    program: &'a Compiled,
    definition: Definition,
}

pub(super) fn read(program: &Compiled, name: &str, layers: &[&Statement]) -> Definition {
    let mut reader = Reader {
        program,
        definition: Definition {
            name: name.into(),
            hash: xxh3_64(name.as_bytes()),
            home: home(layers[0]),
            pack: layers[0].pack,
            location: layers[0].location.clone(),
            state: Value::List(Vec::new()),
            ..Definition::default()
        },
    };
    let mut supplied_by = std::collections::BTreeMap::new();
    for layer in layers {
        let entries = entries(&layer.code, "a definition").unwrap_or_else(|problem| {
            reader.note(problem, layer, &[]);
            Vec::new()
        });
        for (key, value) in entries {
            if let Err(problem) = reader.key(layer, &key, &value) {
                reader.note(problem, layer, &[&key]);
            }
            supplied_by.insert(key, *layer);
        }
    }
    for (key, problem) in reader.cross_check() {
        reader.note(problem, supplied_by.get(key).unwrap_or(&layers[0]), &[key]);
    }
    reader.definition.first_state = (&reader.definition.state).into();
    reader.definition
}

/// It is needed before the other keys are read, which report a wrong `of`.
fn home(own: &Statement) -> Home {
    let of = own
        .code
        .as_table()
        .and_then(|it| it.raw_get::<String>("of").ok());
    match (own.verb, of.as_deref()) {
        (Verb::Rule, _) => Home::Match,
        (_, Some("house")) => Home::House,
        _ => Home::Unit,
    }
}

/// A table's entries in name order. `false` is an empty table, with which an override clears a key.
pub(in crate::core::program) fn entries(
    table: &Lua,
    what: &str,
) -> Result<Vec<(String, Lua)>, Diagnostic> {
    let mut entries = Vec::new();
    let table = match table {
        Lua::Table(table) => table,
        Lua::Boolean(false) => return Ok(entries),
        other => return Err(mismatch(what, "a table", other)),
    };
    for (key, value) in table.pairs::<Lua, Lua>().flatten() {
        let Lua::String(key) = key else {
            return Err(Diagnostic::error(format!(
                "{what} takes `name = value` pairs, not a list"
            )));
        };
        entries.push((key.to_string_lossy(), value));
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

fn mismatch(what: &str, expected: &str, given: &Lua) -> Diagnostic {
    let given = if given.is_integer() {
        "number"
    } else {
        given.type_name()
    };
    Diagnostic::error(format!("{what} must be {expected}, not a {given}"))
}

impl Reader<'_> {
    fn note(&mut self, problem: Diagnostic, layer: &Statement, path: &[&str]) {
        self.definition
            .problems
            .push(self.program.blame(problem, &layer.location, path));
    }

    fn key(&mut self, layer: &Statement, key: &str, value: &Lua) -> Result<(), Diagnostic> {
        let what = format!("`{key}`");
        let program = self.program;
        let plain = || program.plain(value, key);
        let cleared = *value == Lua::Boolean(false);
        let list = || {
            let given = if cleared { Value::Nil } else { plain()? };
            let given = Value::from(Table::from_iter([(key, given)]));
            let all = texts(names(&given, key)?.unwrap_or_default());
            let all = std::collections::BTreeSet::from_iter(all);
            match all.len() > MOST_NAMES || all.iter().any(|it| it.len() > LONGEST_NAME) {
                true => Err(Diagnostic::error(format!(
                    "{what} takes at most {MOST_NAMES} names of up to {LONGEST_NAME} bytes"
                ))),
                false => Ok(Vec::from_iter(all.into_iter().map(Into::into))),
            }
        };
        let home = self.definition.home;
        match key {
            "of" | "cast" | "lasting" | "stacks" | "tags" | "immune" | "statuses"
                if home == Home::Match =>
            {
                let help = "make this a bonus, which may be a house's: `of = \"house\"`";
                return Err(Diagnostic::error(format!("a rule cannot have {what}")).help(help));
            }
            "of" => match (plain()?.as_text(), home) {
                (Some("house"), Home::House) | (Some("unit"), Home::Unit) => {}
                (Some("house" | "unit"), _) => {
                    return Err(Diagnostic::error("an override cannot change `of`"));
                }
                (Some(other), _) => {
                    return Err(Diagnostic::unknown("holder", other, ["unit", "house"]));
                }
                (None, _) => return Err(mismatch(&what, "a string", value)),
            },
            "cast" => {
                self.definition.cast = (!cleared).then(|| self.cast(layer, value)).transpose()?
            }
            "lasting" => {
                self.definition.lasting =
                    (value.as_boolean()).ok_or_else(|| mismatch(&what, "true or false", value))?
            }
            "stacks" => {
                let most = program.vm.limits.attachments as i64;
                let count = plain()?.as_whole().filter(|it| (1..=most).contains(it));
                if count.is_none() && !cleared {
                    let problem = format!("`stacks` must be a number from 1 to {most}");
                    return Err(Diagnostic::error(problem));
                }
                self.definition.stacks = count.map(|it| it as u32);
            }
            "tags" => self.definition.tags = list()?,
            "immune" => self.definition.immune = list()?,
            "statuses" if home == Home::House => {
                return Err(Diagnostic::error("a house has no statuses").help(FOR_ITS_UNITS));
            }
            "statuses" => self.definition.statuses = list()?,
            "summary" => {
                self.definition.summary = value
                    .as_string()
                    .ok_or_else(|| mismatch(&what, "a string", value))?
                    .to_string_lossy()
            }
            "priority" => {
                self.definition.priority = plain()?
                    .as_whole()
                    .ok_or_else(|| mismatch(&what, "a number", value))?
            }
            "aligned" => {
                self.definition.aligned = value
                    .as_boolean()
                    .ok_or_else(|| mismatch(&what, "true or false", value))?
            }
            // An override changes single params, since the handlers that it leaves read the rest.
            "params" => {
                for (name, default) in plain()?.named(&what)? {
                    self.definition.params.set(name, default.clone());
                }
            }
            "state" => {
                (self.definition.state, self.definition.links) = Some(program.state(value)?)
                    .filter(|(state, _)| state.is_table())
                    .ok_or_else(|| mismatch(&what, "a table", value))?
            }
            "was" => {
                let given = Value::from(Table::from_iter([(key, plain()?)]));
                let old = texts(names(&given, key)?.unwrap_or_default());
                (self.definition.was).extend(old.map(|it| program.full_name(it, layer.pack)));
            }
            "stats" => self.stats(layer, value)?,
            "every" if cleared => self.definition.every = None,
            "every" => self.definition.every = Some(self.every(layer, value)?),
            "tick" | "migrate" | "progress" => {
                let handler = (!cleared).then(|| self.handler(layer, &[key], value));
                *match key {
                    "tick" => &mut self.definition.tick,
                    "migrate" => &mut self.definition.migrate,
                    _ => &mut self.definition.progress,
                } = handler.transpose()?;
            }
            "timers" | "before" | "on" => self.handlers(layer, key, value)?,
            _ => return Err(self.unknown_key(layer, key)),
        }
        Ok(())
    }

    fn unknown_key(&self, layer: &Statement, key: &str) -> Diagnostic {
        let error = Diagnostic::unknown("key", key, KEYS);
        match events::heard_as(self.program, key, layer.pack, Home::Match) {
            Ok(_) => error.help(format!("handlers go inside `on` or `before`: `on = {{ {key} = function(self, event) ... end }}`")),
            Err(_) => error,
        }
    }

    fn handler(
        &mut self,
        layer: &Statement,
        path: &[&str],
        value: &Lua,
    ) -> Result<Handler, Diagnostic> {
        let what = format!("`{}`", path.last().unwrap_or(&""));
        let function = value
            .as_function()
            .ok_or_else(|| mismatch(&what, "a function", value))?;
        let pinned = Pinned::new(self.program.vm.lua(), function).map_err(raised)?;
        Ok(Handler {
            function: pinned.into(),
            key: path.join(".").into(),
            pack: layer.pack,
            location: Sandbox::defined_at(function).unwrap_or_else(|| layer.location.clone()),
        })
    }

    fn stats(&mut self, layer: &Statement, value: &Lua) -> Result<(), Diagnostic> {
        if self.definition.is_rule() {
            let help = "a stat belongs to a unit: make this a bonus, and `grant` it with no `to` to reach every unit";
            return Err(Diagnostic::error("a rule cannot have `stats`").help(help));
        }

        self.definition.stats = match value {
            Lua::Boolean(false) => Stats::None,
            Lua::Function(_) => Stats::Function(self.handler(layer, &["stats"], value)?),
            _ => Stats::Table(self.program.plain(value, "stats")?, layer.location.clone()),
        };
        Ok(())
    }

    fn cast(&mut self, layer: &Statement, table: &Lua) -> Result<Cast, Diagnostic> {
        let (mut keys, mut run, mut tick, mut auto) = (Table::default(), None, None, None);
        for (key, value) in entries(table, "`cast`")? {
            let mut handler = || {
                let handler = self.handler(layer, &["cast", &key], &value);
                handler.map_err(|it| it.under(&key))
            };
            match key.as_str() {
                "run" => run = Some(handler()?),
                "tick" => tick = Some(handler()?),
                "auto" => auto = Some(handler()?),
                key if cast::KEYS.contains(&key) => keys.set(key, self.program.plain(&value, key)?),
                key => return Err(Diagnostic::unknown("key", key, cast::KEYS)),
            }
        }
        let help = "say what it does: `run = function(self, cast) ... end`";
        if run.is_none() && tick.is_none() {
            return Err(Diagnostic::error("a cast needs `run`").help(help));
        }
        Cast::new(keys.into(), [run, tick, auto])
    }

    fn every(&mut self, layer: &Statement, value: &Lua) -> Result<Every, Diagnostic> {
        match value {
            Lua::Function(_) => self.handler(layer, &["every"], value).map(Every::Function),
            Lua::String(param) => Ok(Every::Param(param.to_string_lossy().into())),
            _ => check_period(&self.program.plain(value, "every")?, "`every`").map(Every::Ticks),
        }
    }

    fn handlers(&mut self, layer: &Statement, key: &str, table: &Lua) -> Result<(), Diagnostic> {
        let before = key == "before";
        match key {
            "timers" => self.definition.timers.clear(),
            _ => self
                .definition
                .event_handlers
                .retain(|heard| heard.before != before),
        }
        for (name, value) in entries(table, &format!("`{key}`"))? {
            let added = self
                .handler(layer, &[key, &name], &value)
                .and_then(|handler| match key {
                    "timers" => {
                        self.definition.timers.push((name.as_str().into(), handler));
                        Ok(())
                    }
                    _ => self.add_event_handler(&name, before, handler),
                });
            if let Err(problem) = added {
                self.note(problem, layer, &[key, &name]);
            }
        }
        Ok(())
    }

    fn add_event_handler(
        &mut self,
        name: &str,
        before: bool,
        handler: Handler,
    ) -> Result<(), Diagnostic> {
        let (event, role) =
            events::heard_as(self.program, name, handler.pack, self.definition.home)?;
        if before && !self.program.events[event].entry.before {
            let help = "it is announced only once it has happened: move the handler to `on`";
            return Err(Diagnostic::error(format!("`{name}` has no `before`")).help(help));
        }
        if self
            .definition
            .event_handlers
            .iter()
            .any(|it| (it.event, it.before, it.role) == (event, before, role))
        {
            return Err(Diagnostic::error(format!(
                "`{name}` is heard twice, by its short and its full name"
            )));
        }
        self.definition.event_handlers.push(EventHandler {
            event,
            before,
            role,
            handler,
        });
        Ok(())
    }

    /// What can be judged only once every key is in. Each problem comes with the key to blame.
    fn cross_check(&self) -> Vec<(&'static str, Diagnostic)> {
        let definition = &self.definition;
        let mut problems = Vec::new();
        if let Stats::Table(stats, _) = &definition.stats {
            let (_, found) = self
                .program
                .modifiers(stats, &definition.params, definition.home);
            problems.extend(found.into_iter().map(|problem| ("stats", problem)));
        }
        let cast = definition.cast.as_ref();
        problems
            .extend(cast.and_then(|it| Some(("cast", it.check(self.program, definition).err()?))));
        if let Some(Every::Param(name)) = &definition.every {
            let checked = definition.check_param(name, definition.params.get(name));
            problems.extend(checked.err().map(|problem| ("every", problem)));
        }
        // A key that failed to read looks absent, and has been reported already.
        let lacks = |has, key| {
            Diagnostic::error(format!("`{has}` needs `{key}`"))
                .help("a repeating handler is `every = ticks, tick = function(self) ... end`")
        };
        match (&definition.every, &definition.tick) {
            _ if !definition.problems.is_empty() => {}
            (Some(_), None) => problems.push(("every", lacks("every", "tick"))),
            (None, Some(_)) => problems.push(("tick", lacks("tick", "every"))),
            _ => {}
        }
        problems
    }
}
