//! Runs the packs' scripts, and collects their calls of `bonus`, `grant` and the rest.

use std::collections::BTreeMap;

use mlua::{Function, Lua, MultiValue};
use scoped_tls_hkt::scoped_thread_local;

use super::{AtLoad, Compiled, import, import_argument, import_state, vm, vm_error};
use crate::core::sandbox::luau::{Slot, Stack};
use crate::core::sandbox::meter::{self, Bulk};
use crate::core::sandbox::{Sandbox, raise};
use crate::core::stored::Size;
use crate::core::value::Linked;
use crate::packs::error::{Diagnostic, Error, Location};
use crate::packs::value::Value;
use crate::packs::{Pack, Packs};

/// The functions that scripts call at load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Bonus,
    Rule,
    Override,
    Grant,
    Revoke,
    Tune,
    Enable,
    Disable,
    Ranks,
    Event,
    Meter,
    Stat,
}

const VERBS: [(&str, Verb); 12] = [
    ("bonus", Verb::Bonus),
    ("rule", Verb::Rule),
    ("override", Verb::Override),
    ("grant", Verb::Grant),
    ("revoke", Verb::Revoke),
    ("tune", Verb::Tune),
    ("enable", Verb::Enable),
    ("disable", Verb::Disable),
    ("ranks", Verb::Ranks),
    ("event", Verb::Event),
    ("meter", Verb::Meter),
    ("stat", Verb::Stat),
];

/// One such call.
pub(super) struct Statement {
    pub verb: Verb,
    pub pack: usize,
    pub location: Location,
    pub name: String,
    /// The definition, the function of `ranks`, or nil.
    pub code: mlua::Value,
    /// Any other call's table, as it was when the call was made.
    pub options: Value,
}

/// What the scripts have done so far.
#[derive(Default)]
struct Loading {
    /// The pack whose script or module is running.
    pack: usize,
    statements: Vec<Statement>,
    /// By chunk name; `None` while it is still loading.
    modules: BTreeMap<String, Option<(mlua::Value, Bulk)>>,
    output: Vec<(usize, Result<String, Diagnostic>)>,
}

scoped_thread_local!(static PROGRAM: Compiled);
scoped_thread_local!(static mut LOADING: Loading);

/// No pack needs more, and each is checked against every unit type.
const MOST_STATEMENTS: usize = 20_000;
const MOST_PRINTS: usize = 1_000;

pub(super) fn run_scripts(
    program: &mut Compiled,
    problems: &mut Vec<Diagnostic>,
) -> Result<Vec<Statement>, Error> {
    let versions = (program.packs.iter()).map(|pack| (pack.name(), pack.version()));
    let versions = program
        .vm
        .constant(&program.types, &Value::Table(versions.collect()));
    let versions = versions.value(program.vm.lua());
    let (environments, mut bulks): (Vec<_>, Vec<_>) = (0..program.packs.iter().len())
        .map(|pack| environment(program, pack, &versions))
        .collect::<mlua::Result<_>>()
        .map_err(vm_error)?;
    program.environments = environments;
    let (mut loading, sandbox) = (Loading::default(), &program.vm.sandbox);
    let mut memories = Vec::new();
    for (index, pack) in program.packs.iter().enumerate() {
        let before = sandbox.loaded_memory();
        for file in pack.scripts().take_while(|_| !sandbox.is_exhausted()) {
            loading.pack = index;
            let chunk = format!("{}/{file}", pack.name());
            let script = sandbox.compile(
                &program.environments[index],
                &chunk,
                pack.text(file).unwrap_or_default(),
            );
            let run = |script| {
                PROGRAM.set(program, || {
                    LOADING.set(&mut loading, || sandbox.load(&script, &mut bulks[index]))
                })
            };
            if let Err(fault) = script.and_then(run) {
                problems.push(fault.or_at(Location::new(pack.name(), file, None)));
            }
        }
        memories.push(sandbox.loaded_memory() - before);
        let places = visible(&program.packs, pack).filter_map(|it| program.packs.place(it.name()));
        bulks[index] = bulks[index].after_loading(places.filter_map(|it| memories.get(it)).sum());
    }
    program.bulks = bulks;
    let code = loading
        .statements
        .iter()
        .map(|statement| statement.code.clone());
    let roots: Vec<_> = code
        .chain(loading.modules.into_values().flatten().map(|it| it.0))
        .filter(|it| !it.is_nil())
        .collect();
    sandbox.seal(&roots).map_err(vm_error)?;
    for (pack, line) in loading.output {
        match line {
            Ok(text) => program
                .prints
                .push((program.pack(pack).name().to_owned(), text)),
            Err(warning) => program.warnings.push(program.packs.quote(warning)),
        }
    }
    Ok(loading.statements)
}

/// A pack's globals, and the bulk among them.
fn environment(
    program: &Compiled,
    pack: usize,
    versions: &mlua::Value,
) -> mlua::Result<(mlua::Table, Bulk)> {
    let lua = program.vm.lua();
    let provided = lua.create_table_from(program.vm.globals.iter().cloned())?;
    for (name, verb) in VERBS {
        provided.raw_set(
            name,
            lua.create_function(move |lua, given| declare(lua, name, verb, given))?,
        )?;
    }
    provided.raw_set(
        "require",
        lua.create_function(move |_, name| require(pack, name))?,
    )?;
    provided.raw_set("print", output(program, |_, text| Ok(text))?)?;
    provided.raw_set(
        "warn",
        output(program, |lua, text| Err(warning(lua, text)))?,
    )?;
    let (settings, bulk) = settings(program, pack)?;
    provided.raw_set("settings", settings)?;
    provided.raw_set("packs", versions)?;
    Ok((program.vm.sandbox.environment(&provided)?, bulk))
}

impl Compiled {
    /// Pushes a script's value, for `read` to make plain data of.
    fn reading<R>(
        &self,
        stack: Stack,
        value: &mlua::Value,
        read: impl FnOnce(&mut AtLoad, Slot) -> Result<R, Diagnostic>,
        kept: impl FnOnce(&R) -> &Value,
    ) -> Result<R, Diagnostic> {
        let (vm, types) = (&self.vm, &self.types);
        stack.push_value(value);
        let data = read(&mut AtLoad { stack, vm, types }, stack.top())?;
        // Each definition has its own copy, even of a table that all share.
        meter::pay(0, 0, 2 * Size::of_value(kept(&data)).bytes as u64).map(|()| data)
    }

    /// A script's value as plain data.
    pub(super) fn plain(&self, value: &mlua::Value, root: &str) -> Result<Value, Diagnostic> {
        let read = |bridge: &mut AtLoad, slot| Ok(import(bridge, slot, root)?.0);
        (self.vm.sandbox).read(|stack| self.reading(stack, value, read, |it| it))
    }

    /// A definition's starting state.
    pub(super) fn state(&self, value: &mlua::Value) -> Result<Linked, Diagnostic> {
        let read = |bridge: &mut AtLoad, slot| import_state(bridge, slot, "state");
        (self.vm.sandbox).read(|stack| self.reading(stack, value, read, |it| &it.0))
    }

    /// The same as [`plain`](Self::plain), for the script that is running.
    fn options(&self, value: &mlua::Value, root: &'static str) -> mlua::Result<Value> {
        let read = |bridge: &mut AtLoad, slot| import_argument(bridge, slot, || root);
        Stack::with(self.vm.lua(), |stack| {
            self.reading(stack, value, read, |it| it)
        })
        .map_err(raise)
    }
}

/// A pack reads its own settings and, where it has none of that name, its dependencies'.
fn settings(program: &Compiled, pack: usize) -> mlua::Result<(mlua::Value, Bulk)> {
    let owners = visible(&program.packs, program.pack(pack));
    let values = owners.flat_map(|owner| {
        let value = |name: &String| program.settings[&format!("{}.{name}", owner.name())].clone();
        owner
            .settings()
            .keys()
            .map(move |name| (name.as_str(), value(name)))
    });
    let settings = program
        .vm
        .constant(&program.types, &Value::Table(values.collect()));
    let value = settings.value(program.vm.lua());
    if let Some(table) = value.as_table() {
        table.set_readonly(false);
        table.set_metatable(Some(vm::strict_metatable(program.vm.lua(), "setting")?))?;
        table.set_readonly(true);
    }
    Ok((value, settings.bulk))
}

/// A pack's dependencies and then the pack itself, in load order.
pub(super) fn visible<'a>(packs: &'a Packs, pack: &'a Pack) -> impl Iterator<Item = &'a Pack> {
    let needed = pack.dependencies().iter().filter_map(|it| packs.get(it));
    needed.chain([pack])
}

fn only_at_load(function: &str, help: &str) -> mlua::Result<()> {
    match LOADING.is_set() {
        true => Ok(()),
        false => Err(raise(
            Diagnostic::error(format!("`{function}` works only while scripts load")).help(help),
        )),
    }
}

fn declare(
    lua: &Lua,
    function: &'static str,
    verb: Verb,
    given: (mlua::Value, mlua::Value, mlua::Value),
) -> mlua::Result<()> {
    only_at_load(
        function,
        "move it to the top level of a script; in a handler, lend a bonus with `unit:add_bonus`",
    )?;
    let defines = matches!(verb, Verb::Bonus | Verb::Rule | Verb::Override);
    let (name, body) = match (verb, given) {
        (Verb::Ranks, (body, mlua::Nil, mlua::Nil)) if body.is_function() => (String::new(), body),
        (Verb::Ranks, _) => {
            return Err(misuse(function, "function(type) return { type.cost } end"));
        }
        (_, (mlua::Value::String(name), body, mlua::Nil))
            if body.is_table() && verb != Verb::Disable || body.is_nil() && !defines =>
        {
            (name.to_string_lossy(), body)
        }
        (Verb::Disable, _) => return Err(misuse(function, "\"name\"")),
        _ => return Err(misuse(function, "\"name\", { ... }")),
    };
    let (code, options) = match defines || verb == Verb::Ranks {
        true => (body, Value::Nil),
        false => (
            mlua::Nil,
            PROGRAM.with(|program| program.options(&body, function))?,
        ),
    };
    meter::pay(0, 100, name.len() as u64).map_err(raise)?;
    let location = Sandbox::caller(lua).unwrap_or_default();
    LOADING.with(|loading| {
        if loading.statements.len() >= MOST_STATEMENTS {
            return Err(Sandbox::over_budget(
                lua,
                format!("more than {MOST_STATEMENTS} definitions and grants"),
            ));
        }
        loading.statements.push(Statement {
            verb,
            pack: loading.pack,
            location,
            name,
            code,
            options,
        });
        Ok(())
    })
}

fn misuse(function: &str, arguments: &str) -> mlua::Error {
    raise(
        Diagnostic::error(format!("wrong arguments for `{function}`"))
            .help(format!("call it as `{function}({arguments})`")),
    )
}

fn require(from: usize, name: mlua::Value) -> mlua::Result<mlua::Value> {
    only_at_load(
        "require",
        "move it to the top of the file: `local helper = require(\"lib.helper\")`",
    )?;
    let name = name
        .as_string()
        .ok_or_else(|| misuse("require", "\"lib.name\""))?
        .to_string_lossy();
    meter::overhead(100 + name.len() as u64).map_err(raise)?;
    PROGRAM.with(|program| {
        let (pack, file) = program
            .packs
            .module(program.pack(from), &name)
            .map_err(raise)?;
        let chunk = format!("{}/{file}", pack.name());
        match LOADING.with(|loading| loading.modules.get(&chunk).cloned()) {
            Some(Some((module, bulk))) => {
                meter::hold(bulk);
                return Ok(module);
            }
            Some(None) => {
                let help = "move what both modules need into a third";
                return Err(raise(
                    Diagnostic::error(format!("the module `{name}` requires itself, in a cycle"))
                        .help(help),
                ));
            }
            None => {}
        }
        let index = program.packs.place(pack.name()).unwrap_or(from);
        let source = pack.text(&file).unwrap_or_default();
        let script = program
            .vm
            .sandbox
            .compile(&program.environments[index], &chunk, source);
        run_module(&script.map_err(raise)?, chunk, index)
    })
}

fn run_module(script: &Function, chunk: String, pack: usize) -> mlua::Result<mlua::Value> {
    let requirer = LOADING.with(|loading| {
        loading.modules.insert(chunk.clone(), None);
        std::mem::replace(&mut loading.pack, pack)
    });
    let (result, bulk) = meter::bulk_of(|| script.call(()));
    let result = result.map(|module: mlua::Value| {
        if module.is_nil() {
            mlua::Value::Boolean(true)
        } else {
            module
        }
    });
    LOADING.with(|loading| {
        loading.pack = requirer;
        match &result {
            Ok(module) => loading.modules.insert(chunk, Some((module.clone(), bulk))),
            Err(_) => loading.modules.remove(&chunk),
        }
    });
    result
}

fn warning(lua: &Lua, text: String) -> Diagnostic {
    Diagnostic::warning(text).or_at(Sandbox::caller(lua))
}

/// `print` or `warn`, at load and in handlers.
fn output(
    program: &Compiled,
    line: fn(&Lua, String) -> Result<String, Diagnostic>,
) -> mlua::Result<Function> {
    /// Longer output is cut, so that a print a tick cannot flood a log.
    const LONGEST: usize = 4_000;
    let (lua, in_match) = (program.vm.lua(), program.vm.binder.output);
    lua.create_function(move |lua, values: MultiValue| {
        let mut text = String::new();
        for (at, value) in values.iter().enumerate() {
            if text.len() <= LONGEST {
                text += if at == 0 { "" } else { "\t" };
                text += &Sandbox::describe(lua, value)?;
            }
        }
        if text.len() > LONGEST {
            text.truncate(text.floor_char_boundary(LONGEST));
            text += "...";
        }
        // It is copied, kept, and at last written to a terminal.
        meter::overhead(100 + 30 * values.len() as u64 + text.len() as u64).map_err(raise)?;
        let line = line(lua, text);
        if in_match(&line).map_err(raise)? || !LOADING.is_set() {
            return Ok(());
        }
        LOADING.with(|loading| {
            if loading.output.len() >= MOST_PRINTS {
                return Err(Sandbox::over_budget(
                    lua,
                    format!("more than {MOST_PRINTS} prints at load"),
                ));
            }
            loading.output.push((loading.pack, line));
            Ok(())
        })
    })
}
