//! The `t` that a test is given.

use brevet::{Diagnostic, HouseId, Table, UnitId, Value};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, MultiValue};
use serde::de::DeserializeOwned;

use super::scene::{Scene, refusal};
use super::values::{from_lua, to_lua};
use super::vm::raise;
use super::{assertions, inspection};
use crate::arena::{Battle, HouseSpec, Input, Spawn};

/// The fuel for compiling the packs again.
const RELOAD_FUEL: u64 = 20_000;
/// Whose a unit is, if the test does not say.
const DEFAULT_HOUSE: &str = "player";

#[rustfmt::skip]
const SPAWN_KEYS: &[&str] = &[
    "house", "at", "name", "rank", "xp", "hp", "ammo", "load", "inside", "docked", "stance",
    "hold_fire",
];
const HOUSE_KEYS: &[&str] = &[
    "faction", "credits", "allies", "props", "at", "computer", "build", "neutral",
];

pub type Any = mlua::Value;

pub fn table(lua: &Lua) -> mlua::Result<mlua::Table> {
    let t = lua.create_table()?;
    add(lua, &t, "equal", assertions::equal)?;
    add(lua, &t, "near", assertions::near)?;
    add(lua, &t, "ok", assertions::ok)?;
    add(lua, &t, "spawn", spawn)?;
    add(lua, &t, "house", house)?;
    add(lua, &t, "run", run)?;
    add(lua, &t, "events", events)?;
    add(lua, &t, "emit", inspection::emit)?;
    add(lua, &t, "explain", inspection::explain)?;
    add(lua, &t, "rule", inspection::rule)?;
    add(lua, &t, "progress", inspection::progress)?;
    add(lua, &t, "price", price)?;
    add(lua, &t, "refund", refund)?;
    add(lua, &t, "build_list", build_list)?;
    add(lua, &t, "build", build)?;
    add(lua, &t, "fire_sale", fire_sale)?;
    add(lua, &t, "set_rank", set_rank)?;
    add(lua, &t, "set_hp", set_hp)?;
    add(lua, &t, "set", set)?;
    add(lua, &t, "reload", |_, scene, ()| reload(scene, None))?;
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
    name: &'static str,
    method: fn(&Lua, &Scene, A) -> mlua::Result<R>,
) -> mlua::Result<()> {
    let receiver = Any::Table(t.clone());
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
    t.raw_set(name, function)
}

fn spawn(_: &Lua, scene: &Scene, (unit_type, options): (Any, Any)) -> mlua::Result<Any> {
    let mut options = read_options(scene, &options, SPAWN_KEYS)?;
    let house = match options.get("house") {
        Value::Nil => house_of(scene, &DEFAULT_HOUSE.into())?,
        named => house_of(scene, named)?,
    };
    options.set("house", house);
    options.set("type", type_id(scene, &unit_type)?);
    for key in ["rank", "xp", "hp", "ammo", "load"] {
        cut(&mut options, key);
    }
    let spawn: Spawn = deserialize(scene, options)?;
    let unit = scene.act(|battle| battle.spawn(&spawn))?;
    scene.wrap(&unit.into())
}

fn house(_: &Lua, scene: &Scene, (house, options): (Any, Any)) -> mlua::Result<Any> {
    let options = read_options(scene, &options, HOUSE_KEYS)?;
    let house = join(scene, &from_lua(scene, &house)?, options)?;
    scene.wrap(&house.into())
}

/// The house of this name or handle, made if this is its first mention.
fn house_of(scene: &Scene, house: &Value) -> mlua::Result<HouseId> {
    let known = || scene.stage.battle().house_named(house.as_text()?);
    (house.as_house().or_else(known)).map_or_else(|| join(scene, house, Table::default()), Ok)
}

/// Makes a house, or changes the keys given. A new one is of the faction of its name.
fn join(scene: &Scene, house: &Value, mut options: Table) -> mlua::Result<HouseId> {
    let is_new = match house {
        Value::House(_) => false,
        Value::Text(name) => scene.stage.battle().house_named(name).is_none(),
        _ => return Err(raise(Diagnostic::error("expected a house or its name"))),
    };
    if is_new && options.get("faction").is_nil() {
        options.set("faction", house.clone());
    }
    options.set("name", house.clone());
    cut(&mut options, "credits");
    if options.get("props") == &Value::List(Vec::new()) {
        options.set("props", Table::default());
    }
    let mut spec: HouseSpec = deserialize(scene, options)?;
    // The house joins first, as it was mentioned first, and each ally gets its own faction.
    let allies = std::mem::take(&mut spec.allies);
    let house = scene.act(|battle| battle.add_house(&spec))?;
    for ally in &allies {
        house_of(scene, &ally.as_str().into())?;
    }
    if !allies.is_empty() {
        let alliance = HouseSpec {
            name: spec.name,
            allies,
            ..HouseSpec::default()
        };
        scene.act(|battle| battle.add_house(&alliance))?;
    }
    Ok(house)
}

fn read_options(scene: &Scene, options: &Any, keys: &[&str]) -> mlua::Result<Table> {
    let options = match from_lua(scene, options)? {
        Value::Table(options) => options,
        Value::Nil => Table::default(),
        Value::List(items) if items.is_empty() => Table::default(),
        _ => return Err(raise(Diagnostic::error("expected a table of options"))),
    };
    let mut given = options.iter().map(|(key, _)| key.to_string());
    match given.find(|key| !keys.contains(&key.as_str())) {
        Some(key) => Err(raise(Diagnostic::unknown("option", &key, keys))),
        None => {
            drop(given);
            Ok(options)
        }
    }
}

/// Cuts a fraction given for a whole number, as everywhere else.
fn cut(options: &mut Table, key: &str) {
    if options.get(key).as_number().is_some_and(f64::is_finite) {
        options.set(key, options.get(key).as_whole());
    }
}

fn deserialize<T: DeserializeOwned>(scene: &Scene, options: Table) -> mlua::Result<T> {
    let json = scene.stage.battle().json(&options.into());
    serde_json::from_value(json)
        .map_err(|error| raise(Diagnostic::error(format!("bad option: {error}"))))
}

fn type_id(scene: &Scene, unit_type: &Any) -> mlua::Result<String> {
    let id = from_lua(scene, unit_type)?.as_text().map(str::to_owned);
    id.ok_or_else(|| raise(Diagnostic::error("expected a unit type or its id")))
}

pub fn unit_of(scene: &Scene, unit: &Any) -> mlua::Result<UnitId> {
    let unit = from_lua(scene, unit)?.as_unit();
    unit.ok_or_else(|| raise(Diagnostic::error("expected a unit")))
}

fn amount(what: &str, number: f64) -> mlua::Result<u32> {
    let whole = Value::from(number)
        .as_whole()
        .filter(|_| number.is_finite());
    let problem = || Diagnostic::error(format!("{what} must be from 0 to {}", u32::MAX));
    (whole.and_then(|whole| whole.try_into().ok())).ok_or_else(|| raise(problem()))
}

fn run(_: &Lua, scene: &Scene, ticks: f64) -> mlua::Result<()> {
    for _ in 0..amount("the ticks", ticks)? {
        let units = scene.stage.battle().unit_count();
        scene.vm.spend(units as u64)?;
        scene.act(|battle: &mut Battle| {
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

fn price(_: &Lua, scene: &Scene, (house, unit_type): (Any, Any)) -> mlua::Result<(i64, u64)> {
    let house = house_of(scene, &from_lua(scene, &house)?)?;
    let id = type_id(scene, &unit_type)?;
    let quote = scene.act(|battle| battle.quote(house, &id))?;
    Ok((quote.price, quote.ticks))
}

fn refund(_: &Lua, scene: &Scene, unit: Any) -> mlua::Result<i64> {
    let unit = unit_of(scene, &unit)?;
    Ok(scene.act(|battle| battle.refund(unit))?.credits)
}

fn build_list(_: &Lua, scene: &Scene, house: Any) -> mlua::Result<Any> {
    let house = house_of(scene, &from_lua(scene, &house)?)?;
    let ids = scene.act(|battle| battle.build_list(house))?;
    to_lua(scene, &ids.into_iter().map(Value::Type).collect())
}

fn apply(scene: &Scene, input: Input) -> mlua::Result<()> {
    scene.act(|battle| battle.apply(&input)).map(drop)
}

fn build(_: &Lua, scene: &Scene, (house, unit_type): (Any, Any)) -> mlua::Result<()> {
    let house = house_of(scene, &from_lua(scene, &house)?)?;
    let type_id = type_id(scene, &unit_type)?;
    apply(scene, Input::Build { house, type_id })
}

fn fire_sale(_: &Lua, scene: &Scene, house: Any) -> mlua::Result<()> {
    let house = house_of(scene, &from_lua(scene, &house)?)?;
    apply(scene, Input::FireSale { house })
}

fn set_rank(_: &Lua, scene: &Scene, (unit, rank): (Any, f64)) -> mlua::Result<()> {
    let (unit, rank) = (unit_of(scene, &unit)?, amount("the rank", rank)?);
    apply(scene, Input::SetRank { unit, rank })
}

fn set_hp(_: &Lua, scene: &Scene, (unit, hp): (Any, f64)) -> mlua::Result<()> {
    let (unit, hp) = (unit_of(scene, &unit)?, amount("the HP", hp)?.into());
    apply(scene, Input::SetHp { unit, hp })
}

fn set(_: &Lua, scene: &Scene, (key, value): (String, Any)) -> mlua::Result<()> {
    let text = match from_lua(scene, &value)? {
        Value::Text(text) | Value::Type(text) => text.to_string(),
        Value::Nil => return Err(raise(Diagnostic::error("`t:set` needs a value"))),
        other => scene.stage.battle().json(&other).to_string(),
    };
    reload(scene, Some((key, text)))
}

fn reload(scene: &Scene, set: Option<(String, String)>) -> mlua::Result<()> {
    scene.vm.spend(RELOAD_FUEL)?;
    scene.stage.reload(set).map_err(refusal)?;
    scene.stage.healthy().map_err(raise)
}
