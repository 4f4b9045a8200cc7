//! The globals of test files, and of the modules that they require.

use crate::Diagnostic;
use crate::core::sandbox::Sandbox;
use mlua::{Function, Lua, MultiValue, Table, Value};

use super::scene::{Scene, Test};
use super::values::to_lua;
use super::vm::raise;
use super::{handles, modules};

/// What scripts call at load. The battle's own copy of a module has made those calls already.
#[rustfmt::skip]
const DECLARATIONS: [&str; 10] = [
    "bonus", "rule", "override", "grant", "revoke", "tune", "enable", "disable", "ranks", "event",
];

pub fn of_tests(scene: &Scene) -> mlua::Result<Table> {
    let (lua, env) = (scene.vm.lua(), scene.vm.test_environment()?);
    add_shared(scene, &scene.pack, &env)?;
    let test = lua.create_table_from([("skip", lua.create_function(skip)?)])?;
    test.set_metatable(Some(
        lua.create_table_from([("__call", lua.create_function(self::test)?)])?,
    ))?;
    env.set("test", test)?;
    // Lua's `assert` is an assertion too.
    let assert: Function = env.get("assert")?;
    let counted = lua.create_function(move |_, args: MultiValue| {
        Scene::with(|it| it.stage.assertions.update(|made| made + 1));
        assert.call::<MultiValue>(args)
    })?;
    env.set("assert", counted)?;
    Ok(env)
}

/// They are frozen at the next seal.
pub fn of_modules(scene: &Scene, pack: &str) -> mlua::Result<Table> {
    let (lua, provided) = (scene.vm.lua(), scene.vm.lua().create_table()?);
    add_shared(scene, pack, &provided)?;
    for name in DECLARATIONS {
        provided.set(name, lua.create_function(move |_, ()| only_at_load(name))?)?;
    }
    let require: Function = provided.get("require")?;
    let require = lua.create_function(move |_, name: Value| {
        only_at_load("require")?;
        require.call::<Value>(name)
    })?;
    provided.set("require", require)?;
    scene.vm.sandbox.environment(&provided)
}

fn only_at_load(function: &str) -> mlua::Result<()> {
    let problem = || Diagnostic::error(format!("`{function}` works only while scripts load"));
    Scene::with(|it| it.vm.sandbox.is_loading().then_some(())).ok_or_else(|| raise(problem()))
}

fn add_shared(scene: &Scene, pack: &str, env: &Table) -> mlua::Result<()> {
    let lua = scene.vm.lua();
    env.set("world", scene.wrap(&crate::Value::Nil)?)?;
    env.set("settings", handles::settings(lua, pack)?)?;
    let versions = scene.stage.packs.iter().map(|it| (it.name(), it.version()));
    env.set(
        "packs",
        to_lua(scene, &crate::Table::from_iter(versions).into())?,
    )?;
    env.set("require", lua.create_function(modules::require)?)?;
    env.set("print", lua.create_function(print)?)?;
    env.set("warn", lua.create_function(print)?)?;
    let rate = f64::from(scene.stage.tools.game.vocabulary.ticks_per_second());
    let seconds = move |_: &Lua, seconds: f64| Ok(crate::Value::from(seconds * rate).as_whole());
    env.set("seconds", lua.create_function(seconds)?)?;
    let chance = |_: &Lua, percent: f64| Ok(Scene::with(|it| it.vm.roll()) * 100.0 < percent);
    env.set("chance", lua.create_function(chance)?)
}

fn print(lua: &Lua, values: MultiValue) -> mlua::Result<()> {
    let texts = values.iter().map(|it| Sandbox::describe(lua, it));
    let line = texts.collect::<mlua::Result<Vec<_>>>()?.join("\t");
    Scene::with(|it| it.stage.print(&line));
    Ok(())
}

fn test(lua: &Lua, (_, name, body): (Value, Value, Value)) -> mlua::Result<()> {
    match (name, body) {
        (Value::String(name), Value::Function(body)) => declare(lua, &name, Some(body)),
        _ => Err(raise(Diagnostic::error(
            "`test` takes a name and a function",
        ))),
    }
}

fn skip(lua: &Lua, name: Value) -> mlua::Result<()> {
    match name {
        Value::String(name) => declare(lua, &name, None),
        _ => Err(raise(Diagnostic::error(
            "`test.skip` takes a name, and perhaps a function",
        ))),
    }
}

fn declare(lua: &Lua, name: &mlua::LuaString, body: Option<Function>) -> mlua::Result<()> {
    let test = Test {
        name: name.to_string_lossy(),
        location: Sandbox::callers(lua).last().unwrap_or_default(),
        body,
    };
    let added = Scene::with(|it| it.declared.borrow_mut().as_mut().map(|all| all.push(test)));
    added.ok_or_else(|| raise(Diagnostic::error("a test cannot declare another")))
}
