//! One test file: its globals, its modules, and the running of the tests that it declares.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::anyhow;
use brevet::{Diagnostic, Location, Pack, Packs};
use mlua::{Function, Lua, MultiValue, Table, Value};

use super::stage::Stage;
use super::vm::{self, Vm, raise};
use super::{Verdict, handles, methods};
use crate::arena::TICKS_PER_SECOND;

struct Test {
    name: String,
    location: Location,
    body: Function,
}

/// Runs the tests that match a lower-case `filter`, and counts those that do not.
pub fn run(
    stage: &Rc<Stage>,
    pack: &Pack,
    path: &str,
    filter: &str,
) -> anyhow::Result<(Vec<Verdict>, usize)> {
    let declared = Rc::new(RefCell::new(Some(Vec::new())));
    let prepared = Vm::new().and_then(|vm| {
        handles::install(&vm.lua, stage, &vm.budget, pack.name())?;
        install_globals(&vm.lua, stage, pack.name(), &declared)?;
        Ok((methods::table(&vm.lua)?, vm))
    });
    let (t, vm) = prepared.map_err(|error| anyhow!("cannot start Lua: {error}"))?;
    let attempt = |name: &str, location: &Location, body: &dyn Fn() -> Result<(), Diagnostic>| {
        stage.reset()?;
        let result = stage.healthy().and_then(|()| body());
        // A failed handler is the likelier cause of whatever else went wrong.
        let error = stage.healthy().and(result).err();
        anyhow::Ok(Verdict {
            name: name.to_owned(),
            location: location.clone(),
            passed: error.is_none(),
            error: error.map(|it| stage.packs.quote(it)),
            output: stage.take_output(),
        })
    };

    let whole_file = Location::new(pack.name(), path, None);
    let loaded = attempt(&format!("loading {path}"), &whole_file, &|| {
        let chunk = vm::compile(&vm.lua, pack, path)?;
        vm.call(&chunk, Value::Nil, &whole_file)
    })?;
    let tests: Vec<Test> = declared.take().unwrap_or_default();
    if !loaded.passed {
        return Ok((vec![loaded], 0));
    }
    let whole_file_wanted = [path, &path["tests/".len()..]]
        .iter()
        .any(|name| name.to_lowercase() == filter);
    let wanted = |test: &&Test| whole_file_wanted || test.name.to_lowercase().contains(filter);
    let run_test = |test: &Test| {
        attempt(&test.name, &test.location, &|| {
            vm.call(&test.body, Value::Table(t.clone()), &test.location)?;
            if stage.assertions.get() > 0 {
                return Ok(());
            }
            let problem = Diagnostic::error("it asserts nothing").at(test.location.clone());
            Err(problem.help("use `t:equal`, `t:near` or `t:ok`"))
        })
    };
    let verdicts = tests.iter().filter(wanted).map(run_test);
    let verdicts = verdicts.collect::<anyhow::Result<Vec<_>>>()?;
    let skipped = tests.len() - verdicts.len();
    Ok((verdicts, skipped))
}

fn install_globals(
    lua: &Lua,
    stage: &Rc<Stage>,
    pack: &str,
    declared: &Rc<RefCell<Option<Vec<Test>>>>,
) -> mlua::Result<()> {
    let globals = lua.globals();
    let declared = declared.clone();
    let test = lua.create_function(move |lua, (name, body): (Value, Value)| {
        let (Value::String(name), Value::Function(body)) = (name, body) else {
            return Err(raise(Diagnostic::error(
                "`test` takes a name and a function",
            )));
        };
        let mut declared = declared.borrow_mut();
        let nested = || raise(Diagnostic::error("a test cannot declare another"));
        declared.as_mut().ok_or_else(nested)?.push(Test {
            name: name.to_string_lossy(),
            location: vm::call_stack(lua).pop().unwrap_or_default(),
            body,
        });
        Ok(())
    })?;
    globals.set("test", test)?;
    for name in ["print", "warn"] {
        let stage = stage.clone();
        let print = lua.create_function(move |_, values: MultiValue| {
            let texts: mlua::Result<Vec<_>> = values.iter().map(Value::to_string).collect();
            stage.print(&texts?.join("\t"));
            Ok(())
        })?;
        globals.set(name, print)?;
    }
    globals.set("assert", counted_assert(lua, stage)?)?;
    let seconds = |_: &Lua, seconds: f64| {
        Ok(brevet::Value::from(seconds * f64::from(TICKS_PER_SECOND)).as_whole())
    };
    globals.set("seconds", lua.create_function(seconds)?)?;
    let random: Function = globals.get::<Table>("math")?.get("random")?;
    let chance = move |_: &Lua, percent: f64| Ok(random.call::<f64>(())? * 100.0 < percent);
    globals.set("chance", lua.create_function(chance)?)?;
    globals.set("require", require(lua, stage, pack)?)
}

/// Lua's `assert`, which is an assertion too.
fn counted_assert(lua: &Lua, stage: &Rc<Stage>) -> mlua::Result<Function> {
    let (stage, assert) = (stage.clone(), lua.globals().get::<Function>("assert")?);
    lua.create_function(move |_, args: MultiValue| {
        stage.assertions.update(|made| made + 1);
        assert.call::<MultiValue>(args)
    })
}

/// Loads each module once. A name is looked for in the pack that asks, then in a dependency.
fn require(lua: &Lua, stage: &Rc<Stage>, tested: &str) -> mlua::Result<Function> {
    let (stage, tested) = (stage.clone(), tested.to_owned());
    // `None` marks a module that is still loading.
    let loaded = RefCell::new(HashMap::<(String, String), Option<Value>>::new());
    lua.create_function(move |lua, name: String| {
        let asker = vm::call_stack(lua).into_iter().next();
        let asker = asker.as_ref().map_or(tested.as_str(), |it| &it.pack);
        let (pack, path) = find_module(&stage.packs, asker, &name).map_err(raise)?;
        let key = (pack.name().to_owned(), path.clone());
        if let Some(module) = loaded.borrow().get(&key) {
            let cycle = || raise(Diagnostic::error(format!("`{name}` requires itself")));
            return module.clone().ok_or_else(cycle);
        }
        let chunk = vm::compile(lua, pack, &path).map_err(raise)?;
        loaded.borrow_mut().insert(key.clone(), None);
        let module = chunk.call::<Value>(());
        match &module {
            Ok(module) => loaded.borrow_mut().insert(key, Some(module.clone())),
            Err(_) => loaded.borrow_mut().remove(&key),
        };
        module
    })
}

/// The pack and path of a module: a helper in `tests/lib`, or what a script would get.
fn find_module<'a>(
    packs: &'a Packs,
    asker: &str,
    name: &str,
) -> Result<(&'a Pack, String), Diagnostic> {
    let mut helpers = Vec::new();
    for pack in packs.iter() {
        for path in super::lua_files(pack).filter(|path| path.starts_with("tests/lib/")) {
            let short = path.trim_end_matches(".lua").replace('/', ".");
            let full = format!("{}.{short}", pack.name());
            let own = pack.name() == asker;
            if name == full || own && name == short {
                return Ok((pack, path.to_owned()));
            }
            helpers.push(if own { short } else { full });
        }
    }
    match packs.get(asker) {
        Some(asker) if !name.split('.').take(2).any(|part| part == "tests") => {
            (packs.module(asker, name)).map(|(pack, path)| (pack, path.to_string()))
        }
        _ => Err(Diagnostic::unknown("module", name, helpers)),
    }
}
