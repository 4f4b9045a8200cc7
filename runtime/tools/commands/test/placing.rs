//! `t:spawn` and `t:house`. The options that are not known here are the game's own.

use mlua::Lua;

use super::scene::Scene;
use super::values::{Any, amount, from_lua, type_id};
use super::vm::raise;
use crate::tools::commands::api::Member;
use crate::tools::game::{HouseSetup, JsonMap, Spawn};
use crate::tools::views::Views;
use crate::{Cause, Diagnostic, HouseId, Table, Value};

/// Whose a unit is, if the test does not say.
const DEFAULT_HOUSE: &str = "player";

pub fn spawn(_: &Lua, scene: &Scene, (unit_type, options): (Any, Any)) -> mlua::Result<Any> {
    let members = scene.stage.api.members("SpawnOptions");
    let options = read_options(scene, &options, members)?;
    let house = match options.get("house") {
        Value::Nil => house_of(scene, &DEFAULT_HOUSE.into())?,
        named => house_of(scene, named)?,
    };
    let figure = |key: &str| match options.get(key) {
        Value::Nil => Ok(None),
        given => amount(&format!("`{key}`"), given.as_number().unwrap_or(f64::NAN)).map(Some),
    };
    let mut spawn = Spawn::new(&type_id(scene, &unit_type)?, house);
    (spawn.rank, spawn.hp) = (figure("rank")?.unwrap_or(0), figure("hp")?.map(i64::from));
    if spawn.hp == Some(0) {
        return Err(raise(Diagnostic::error(
            "`hp` cannot be 0: it must be at least 1",
        )));
    }
    spawn.at = match (options.get("at"), options.get("at").items()) {
        (Value::Nil, _) => None,
        (_, [Value::Number(x), Value::Number(y)]) => Some([*x, *y]),
        _ => {
            return Err(raise(Diagnostic::error(
                "bad option: `at` must be `{ x, y }`",
            )));
        }
    };
    spawn.options = own_options(scene, &options, members.iter());
    let xp = figure("xp")?.filter(|_| !spawn.options.contains_key("xp"));
    let unit = scene.act(|battle| {
        let (unit, cause) = (battle.spawn(&spawn)?, Cause::new("scenario"));
        if let Some(xp) = xp {
            battle.act(|runtime, world| runtime.add_xp(world, unit, xp.into(), &cause));
        }
        Ok(unit)
    })?;
    scene.wrap(&unit.into())
}

pub fn house(_: &Lua, scene: &Scene, (house, options): (Any, Any)) -> mlua::Result<Any> {
    let options = read_options(scene, &options, scene.stage.api.members("HouseOptions"))?;
    let house = join(scene, &from_lua(scene, &house)?, &options)?;
    scene.wrap(&house.into())
}

/// The house of this name or handle, made if this is its first mention.
pub fn house_of(scene: &Scene, house: &Value) -> mlua::Result<HouseId> {
    let known = || (scene.stage.battle().runtime()).house_named(house.as_text()?);
    (house.as_house().or_else(known)).map_or_else(|| join(scene, house, &Table::default()), Ok)
}

/// Makes a house, or changes the keys given. A new one is of the faction of its name.
fn join(scene: &Scene, house: &Value, options: &Table) -> mlua::Result<HouseId> {
    let bad = |problem: &str| Err(raise(Diagnostic::error(problem)));
    let name = match house {
        Value::House(_) | Value::Text(_) => {
            crate::tools::words::name(scene.stage.battle().runtime(), house)
        }
        _ => return bad("expected a house or its name"),
    };
    let is_new = scene.stage.battle().runtime().house_named(&name).is_none();
    let members = scene.stage.api.members("HouseOptions").iter();
    let (of_houses, others): (Vec<_>, Vec<_>) =
        members.partition(|it| it.type_name.contains("House"));
    let setup = HouseSetup {
        faction: match options.get("faction") {
            Value::Nil => is_new.then(|| name.clone()),
            Value::Text(faction) => Some(faction.to_string()),
            _ => return bad("bad option: `faction` must be a string"),
        },
        props: match options.get("props") {
            Value::Nil => None,
            Value::Table(props) => Some(props.clone()),
            Value::List(items) if items.is_empty() => Some(Table::default()),
            _ => return bad("bad option: `props` must be a table with names as its keys"),
        },
        options: own_options(scene, options, others.into_iter()),
        name,
    };
    let house = scene.act(|battle| battle.add_house(&setup))?;
    // It joins before the houses that its options name, as it was mentioned first.
    let relations = HouseSetup {
        name: setup.name,
        options: own_options(scene, options, of_houses.iter().copied()),
        ..HouseSetup::default()
    };
    for given in of_houses.iter().map(|it| options.get(&it.name)) {
        let named = given.items().iter().chain([given]);
        for other in named.filter(|it| it.as_text().is_some()) {
            house_of(scene, other)?;
        }
    }
    if !relations.options.is_empty() {
        scene.act(|battle| battle.add_house(&relations))?;
    }
    Ok(house)
}

fn read_options(scene: &Scene, options: &Any, members: &[Member]) -> mlua::Result<Table> {
    let options = match from_lua(scene, options)? {
        Value::Table(options) => options,
        Value::Nil => Table::default(),
        Value::List(items) if items.is_empty() => Table::default(),
        _ => return Err(raise(Diagnostic::error("expected a table of options"))),
    };
    let known = || members.iter().map(|it| &it.name);
    for key in options.iter().map(|(key, _)| key.to_string()) {
        if !known().any(|it| *it == key) {
            return Err(raise(Diagnostic::unknown("option", &key, known())));
        }
    }
    Ok(options)
}

/// Those of the given options that are among `members`, and are the game's own.
fn own_options<'a>(
    scene: &Scene,
    options: &Table,
    members: impl Iterator<Item = &'a Member>,
) -> JsonMap {
    let battle = scene.stage.battle();
    let given = members.filter(|it| it.is_own && !options.get(&it.name).is_nil());
    let plain = |it: &Member| {
        (
            it.name.clone(),
            battle.runtime().json(options.get(&it.name)),
        )
    };
    given.map(plain).collect()
}
