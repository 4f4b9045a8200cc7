//! The methods of `t` that look inside the runtime.

use std::collections::BTreeSet;

use crate::tools::game::Host;
use crate::tools::views::Views;
use crate::{Diagnostic, Error, Modifier, Table, Value};
use mlua::Lua;

use super::scene::Scene;
use super::values::{Any, unit_of};
use super::values::{from_lua, to_lua};
use super::vm::raise;

/// `t:explain`: a stat from its base to its value.
pub fn explain(
    _: &Lua,
    scene: &Scene,
    (unit, stat, weapon): (Any, String, Option<String>),
) -> mlua::Result<Any> {
    let unit = unit_of(scene, &unit)?;
    let account = scene.act(|battle| {
        let weapon = weapon.map(|it| it.to_lowercase());
        // That checks both names.
        let args = [
            battle.living(unit)?,
            (*stat).into(),
            weapon.as_deref().into(),
        ];
        battle.call("unit.stat", &args)?;
        // `unit:stat` answers for any weapon, since `unit:fire` may name any. Here it is a slip.
        if let Some((weapon, stats)) = weapon.as_deref().zip(battle.looks().stats(unit)) {
            let own = BTreeSet::from_iter(stats.iter().filter_map(|it| it.weapon.as_deref()));
            if !own.contains(weapon) {
                let own = Vec::from_iter(own).join("`, `");
                let has = if own.is_empty() {
                    "none".to_owned()
                } else {
                    format!("`{own}`")
                };
                return Err(Error::Usage(format!(
                    "this unit has no weapon `{weapon}`: it has {has}"
                )));
            }
        }
        let found = battle.stat(unit, &stat, weapon.as_deref());
        Ok(found
            .ok_or_else(|| Error::Usage(format!("unknown stat `{stat}`")))?
            .0)
    })?;
    let modifier = |it: Modifier| {
        Table::from_iter([
            ("bonus", Value::from(it.bonus)),
            ("at", it.location.to_string().into()),
            ("base", it.base.into()),
            ("add", it.add.into()),
            ("percent", it.percent.into()),
            ("scale", it.scale.into()),
        ])
    };
    let account = Table::from_iter([
        ("base", Value::from(account.base)),
        (
            "modifiers",
            account.modifiers.into_iter().map(modifier).collect(),
        ),
        ("value", account.value.into()),
    ]);
    to_lua(scene, &account.into())
}

/// `t:rule`: what `unit:bonus` gives for a bonus.
pub fn rule(_: &Lua, scene: &Scene, name: String) -> mlua::Result<Any> {
    let battle = scene.stage.battle();
    let (runtime, own) = (battle.runtime(), format!("{}.{name}", scene.pack));
    let definitions = runtime.program().definitions_in_brief();
    let rules = || {
        definitions
            .iter()
            .filter(|it| it.is_rule)
            .map(|it| &it.name)
    };
    let Some(name) = rules().find(|it| **it == name || **it == own) else {
        return Err(raise(Diagnostic::unknown("rule", &name, rules())));
    };
    let held = runtime.rules().into_iter().find(|it| it.name == *name);
    let view = held.map(|it| Table::from_iter([("params", it.params.into()), ("state", it.state)]));
    to_lua(scene, &view.into())
}

pub fn progress(_: &Lua, scene: &Scene, unit: Any) -> mlua::Result<Any> {
    let unit = unit_of(scene, &unit)?;
    let progress = scene.act(|battle| Ok(battle.progress(unit)))?.map(|it| {
        let figures = [("xp", it.xp), ("from", it.from), ("to", it.to)];
        let mut table = Table::from_iter(figures);
        table.set("next", it.next);
        table
    });
    to_lua(scene, &progress.into())
}

/// `t:emit`: the fields as the `before` handlers left them, or nil if one cancelled.
pub fn emit(_: &Lua, scene: &Scene, (name, fields): (String, Any)) -> mlua::Result<Any> {
    let (name, fields) = (
        scene.event_name(&name).map_err(raise)?,
        from_lua(scene, &fields)?,
    );
    to_lua(
        scene,
        &scene
            .act(|battle| battle.act(|runtime, world| runtime.raise(world, &name, &fields)))?
            .into(),
    )
}
