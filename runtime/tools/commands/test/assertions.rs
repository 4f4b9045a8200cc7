//! `t:equal`, `t:near` and `t:ok`. Each takes a last argument that is shown when it fails.

use crate::Diagnostic;
use mlua::{Lua, MultiValue, Value};

use super::scene::Scene;
use super::values;
use super::vm::raise;
use crate::tools::views::Views;
use crate::tools::words;

pub fn equal(lua: &Lua, scene: &Scene, args: MultiValue) -> mlua::Result<()> {
    if args.len() < 2 {
        let problem = "`t:equal` takes what was got and what is wanted";
        return Err(raise(Diagnostic::error(problem)));
    }
    let (got, want, note): (Value, Value, Option<String>) = lua.unpack_multi(args)?;
    let same = got == want || values::from_lua(scene, &got)? == values::from_lua(scene, &want)?;
    judge(scene, same, note, || {
        format!("got {}, want {}", show(scene, &got), show(scene, &want))
    })
}

pub fn near(
    _: &Lua,
    scene: &Scene,
    (got, want, within, note): (Value, f64, f64, Option<String>),
) -> mlua::Result<()> {
    // Without this, 1.1 is not within 0.1 of 1.
    const DUST: f64 = 1e-12;
    let close = values::number(&got)
        .is_some_and(|got| (got - want).abs() <= within + DUST * want.abs().max(1.0));
    judge(scene, close, note, || {
        format!("got {}, want {want} within {within}", show(scene, &got))
    })
}

pub fn ok(_: &Lua, scene: &Scene, (got, note): (Value, Option<String>)) -> mlua::Result<()> {
    let true_enough = !matches!(got, Value::Nil | Value::Boolean(false));
    judge(scene, true_enough, note, || {
        format!("got {}, want a true value", show(scene, &got))
    })
}

fn judge(
    scene: &Scene,
    holds: bool,
    note: Option<String>,
    complaint: impl FnOnce() -> String,
) -> mlua::Result<()> {
    scene.stage.assertions.update(|made| made + 1);
    if holds {
        return Ok(());
    }
    let note = note.map_or(String::new(), |note| format!("{note}: "));
    Err(raise(Diagnostic::error(note + &complaint())))
}

fn show(scene: &Scene, value: &Value) -> String {
    match values::from_lua(scene, value) {
        Ok(value) => words::literal(scene.stage.battle().runtime(), &value),
        Err(_) => format!("a {}", value.type_name()),
    }
}
