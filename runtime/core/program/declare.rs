//! Runs the packs' scripts, and collects their calls of `bonus`, `grant` and the rest.

use std::collections::BTreeMap;

use mlua::{Function, Lua, MultiValue};
use scoped_tls_hkt::scoped_thread_local;

use super::{Bridge, Compiled, export, import, import_paid, import_state, vm, vm_error};

use crate::core::sandbox::{Sandbox, raise, raised};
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
}

const VERBS: [(&str, Verb); 10] = [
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
    modules: BTreeMap<String, Option<mlua::Value>>,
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
    let versions =
        export(&program.bridge(), &Value::Table(versions.collect()), true).map_err(vm_error)?;
    let environments =
        (0..program.packs.iter().len()).map(|pack| environment(program, pack, &versions));
    program.environments = environments
        .collect::<mlua::Result<_>>()
        .map_err(vm_error)?;
    let (mut loading, mut longest_numerals) = (Loading::default(), Vec::new());
    let sandbox = &program.vm.sandbox;
    for (index, pack) in program.packs.iter().enumerate() {
        for file in pack.scripts() {
            loading.pack = index;
            let chunk = format!("{}/{file}", pack.name());
            let script = sandbox.compile(
                &program.environments[index],
                &chunk,
                pack.text(file).unwrap_or_default(),
            );
            let run = |script| {
                PROGRAM.set(program, || {
                    LOADING.set(&mut loading, || sandbox.load(&script))
                })
            };
            if let Err(fault) = script.and_then(run) {
                problems.push(fault.or_at(Location::new(pack.name(), file, None)));
            }
        }
        longest_numerals.push(sandbox.start_with_numerals(0));
    }
    program.longest_numerals = longest_numerals;
    let code = loading
        .statements
        .iter()
        .map(|statement| statement.code.clone());
    let roots: Vec<_> = code
        .chain(loading.modules.into_values().flatten())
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

fn environment(
    program: &Compiled,
    pack: usize,
    versions: &mlua::Value,
) -> mlua::Result<mlua::Table> {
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
    provided.raw_set("settings", settings(program, pack)?)?;
    provided.raw_set("packs", versions)?;
    program.vm.sandbox.environment(&provided)
}

impl Compiled {
    fn bridge(&self) -> Bridge<'_> {
        Bridge::at_load(&self.vm, &self.types)
    }

    /// A script's value as plain data.
    pub(super) fn plain(&self, value: &mlua::Value, root: &str) -> Result<Value, Diagnostic> {
        let imported = import(&self.bridge(), value, root);
        imported.map(|(value, _)| value).map_err(raised)
    }

    /// A definition's starting state.
    pub(super) fn state(&self, value: &mlua::Value) -> Result<Linked, Diagnostic> {
        import_state(&self.bridge(), value, "state").map_err(raised)
    }
}

/// A pack reads its own settings and, where it has none of that name, its dependencies'.
fn settings(program: &Compiled, pack: usize) -> mlua::Result<mlua::Table> {
    let (lua, reader) = (program.vm.lua(), program.pack(pack));
    let table = lua.create_table()?;
    for owner in visible(&program.packs, reader) {
        for name in owner.settings().keys() {
            let value = &program.settings[&format!("{}.{name}", owner.name())];
            table.raw_set(name.as_str(), export(&program.bridge(), value, true)?)?;
        }
    }
    table.set_metatable(Some(vm::strict_metatable(lua, "setting")?))?;
    table.set_readonly(true);
    Ok(table)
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
    function: &str,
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
            PROGRAM.with(|program| import_paid(&program.bridge(), &body, function))?,
        ),
    };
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
    PROGRAM.with(|program| {
        let (pack, file) = program
            .packs
            .module(program.pack(from), &name)
            .map_err(raise)?;
        let chunk = format!("{}/{file}", pack.name());
        match LOADING.with(|loading| loading.modules.get(&chunk).cloned()) {
            Some(Some(module)) => return Ok(module),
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
    let result = script.call(()).map(|module: mlua::Value| {
        if module.is_nil() {
            mlua::Value::Boolean(true)
        } else {
            module
        }
    });
    LOADING.with(|loading| {
        loading.pack = requirer;
        match &result {
            Ok(module) => loading.modules.insert(chunk, Some(module.clone())),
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
        let line = line(lua, text);
        if in_match(lua, &line)? || !LOADING.is_set() {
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
