//! The `t` that a test is given.

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, MultiValue};

use super::scene::{Scene, refusal};
use super::values::{Any, amount, from_lua, to_lua, type_id, unit_of};
use super::vm::raise;
use super::{assertions, inspection, placing};
use crate::tools::commands::api::Member;
use crate::tools::views::Views;
use crate::{Diagnostic, Error, Value};

/// The fuel for compiling the packs again.
const RELOAD_FUEL: u64 = 20_000;

pub fn table(scene: &Scene) -> mlua::Result<mlua::Table> {
    let lua = scene.vm.lua();
    let t = lua.create_table()?;
    add(lua, &t, "equal", assertions::equal)?;
    add(lua, &t, "near", assertions::near)?;
    add(lua, &t, "ok", assertions::ok)?;
    add(lua, &t, "spawn", placing::spawn)?;
    add(lua, &t, "house", placing::house)?;
    add(lua, &t, "run", run)?;
    add(lua, &t, "events", events)?;
    add(lua, &t, "emit", inspection::emit)?;
    add(lua, &t, "explain", inspection::explain)?;
    add(lua, &t, "rule", inspection::rule)?;
    add(lua, &t, "progress", inspection::progress)?;
    add(lua, &t, "set_rank", set_rank)?;
    add(lua, &t, "set", set)?;
    add(lua, &t, "reload", |_, scene, ()| reload(scene, None))?;
    for method in scene
        .stage
        .api
        .members("Test")
        .iter()
        .filter(|it| it.is_own)
    {
        let own = method.clone();
        add(lua, &t, &method.name, move |_, scene, args| {
            call_own(scene, &own, args)
        })?;
    }
    let unknown = lua.create_function(|_, (t, name): (mlua::Table, String)| {
        let known = t.pairs::<String, Any>().flatten().map(|(name, _)| name);
        Err::<(), _>(raise(Diagnostic::unknown("method of `t`", &name, known)))
    })?;
    t.set_metatable(Some(lua.create_table_from([("__index", unknown)])?))?;
    t.set_readonly(true);
    Ok(t)
}

fn add<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
    lua: &Lua,
    t: &mlua::Table,
    key: &str,
    method: impl Fn(&Lua, &Scene, A) -> mlua::Result<R> + Send + 'static,
) -> mlua::Result<()> {
    let (receiver, name) = (Any::Table(t.clone()), key.to_owned());
    let function = lua.create_function(move |lua, (this, args): (Any, MultiValue)| {
        if this != receiver {
            let problem = Diagnostic::error(format!("`t.{name}` is a method"));
            return Err(raise(problem.help(format!("write `t:{name}(...)`"))));
        }
        let args = lua.unpack_multi(args).map_err(|error| {
            raise(Diagnostic::error(format!(
                "bad argument to `t:{name}`: {error}"
            )))
        })?;
        Scene::with(|scene| method(lua, scene, args))
    })?;
    t.raw_set(key, function)
}

/// A method of the game's own, with each argument made what it is declared to be.
fn call_own(scene: &Scene, method: &Member, given: MultiValue) -> mlua::Result<MultiValue> {
    let (name, mut given) = (&method.name, given.into_iter());
    let argument = |declared: &Member| {
        let arg = given.next().unwrap_or_default();
        let value = from_lua(scene, &arg)?;
        let fits = match declared.type_name.trim_end_matches('?') {
            _ if value.is_nil() && declared.is_optional() => true,
            "Unit" => return unit_of(scene, &arg).map(Value::from),
            "House|string" => return placing::house_of(scene, &value).map(Value::from),
            "UnitType|string" => return type_id(scene, &arg).map(Value::from),
            "number" | "integer" => value.as_number().is_some_and(f64::is_finite),
            "string" => value.as_text().is_some(),
            "boolean" => value.as_bool().is_some(),
            _ => true,
        };
        let Member {
            name: arg,
            type_name,
            ..
        } = declared;
        let problem = || format!("bad argument to `t:{name}`: `{arg}` must be of type {type_name}");
        fits.then_some(value)
            .ok_or_else(|| raise(Diagnostic::error(problem())))
    };
    let args: Vec<_> = method
        .args
        .iter()
        .flatten()
        .map(argument)
        .collect::<Result<_, _>>()?;
    let results = scene.act(|battle| {
        let lacking = || Error::Usage(format!("the game declares `t:{name}`, but has no `Extras`"));
        battle.extras().ok_or_else(lacking)?.test_call(name, &args)
    })?;
    results.iter().map(|it| to_lua(scene, it)).collect()
}

fn run(_: &Lua, scene: &Scene, ticks: f64) -> mlua::Result<()> {
    for _ in 0..amount("the ticks", ticks)? {
        let units = scene.stage.battle().runtime().unit_count();
        scene.vm.spend(units as u64)?;
        scene.act(|battle| {
            battle.step();
            Ok(())
        })?;
    }
    Ok(())
}

fn events(_: &Lua, scene: &Scene, name: String) -> mlua::Result<Any> {
    let events = scene.stage.events(&scene.event_name(&name).map_err(raise)?);
    to_lua(scene, &Value::List(events))
}

fn set_rank(_: &Lua, scene: &Scene, (unit, rank): (Any, f64)) -> mlua::Result<()> {
    let (unit, rank) = (unit_of(scene, &unit)?, amount("the rank", rank)?);
    scene.act(|battle| battle.set_rank(unit, rank))
}

fn set(_: &Lua, scene: &Scene, (key, value): (String, Any)) -> mlua::Result<()> {
    let text = match from_lua(scene, &value)? {
        Value::Text(text) | Value::Type(text) => text.to_string(),
        Value::Nil => return Err(raise(Diagnostic::error("`t:set` needs a value"))),
        other => scene.stage.battle().runtime().json(&other).to_string(),
    };
    reload(scene, Some((key, text)))
}

fn reload(scene: &Scene, set: Option<(String, String)>) -> mlua::Result<()> {
    scene.vm.spend(RELOAD_FUEL)?;
    scene.stage.reload(set).map_err(refusal)?;
    scene.stage.healthy().map_err(raise)
}
