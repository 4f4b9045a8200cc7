//! The fields, queries and commands of units, houses and `world`, bound from the vocabulary.

use mlua::{Function, Lua, Table, Variadic};
use smallvec::SmallVec;

use super::{Call, Purpose, Scratch, in_call, raise, too_many};
use crate::core::binding::IssuedCommand;
use crate::core::program::vm::{key_text, protected};
use crate::core::program::{Member, Words, cannot_set, export, import_paid};
use crate::core::sandbox::Sandbox;
use crate::core::vocabulary::EntryKind;
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// Finds methods without leaving Lua, and passes fields on by number.
const INDEX: &str = "
    local methods, fields, read, unknown = ...
    return function(handle, key)
        local method = methods[key]
        if method then return method end
        local field = fields[key]
        if field then return read(handle, field) end
        return unknown(key)
    end";

/// The metatable of every handle of one `owner`: `unit`, `house` or `world`.
pub(super) fn metatable(lua: &Lua, words: &Words, owner: &'static str) -> mlua::Result<Table> {
    let (methods, fields) = (lua.create_table()?, lua.create_table()?);
    let mut known = Vec::new();
    for (at, member) in words
        .members
        .iter()
        .enumerate()
        .filter(|(_, it)| it.entry.owner() == owner)
    {
        known.push(member.entry.member().to_owned());
        match member.entry.kind {
            EntryKind::Field => fields.raw_set(member.entry.member(), at)?,
            _ => methods.raw_set(member.entry.member(), method(lua, at, member)?)?,
        }
    }
    let read = lua.create_function(|lua, (handle, at): (Table, usize)| {
        in_call(|call, scratch| {
            let receiver = call.bridge(&mut scratch.handles).handle(&handle);
            ask(
                lua,
                call,
                scratch,
                &call.view.program.words.members[at],
                receiver.as_slice(),
            )
        })
    })?;
    let members = known.clone();
    let withheld = words.vocabulary.host_words().filter(|it| it.id.is_none());
    let withheld = Vec::from_iter(withheld.map(|it| it.name.clone()));
    let unknown = lua.create_function(move |_, key: mlua::Value| -> mlua::Result<()> {
        let key = key_text(&key);
        let problem = Diagnostic::unknown(&format!("{owner} field"), &key, &known);
        Err(raise(match withheld.contains(&format!("{owner}.{key}")) {
            true => problem.help("this game does not offer it"),
            false => problem,
        }))
    })?;
    let index: Function = lua
        .load(INDEX)
        .set_name("=[runtime]")
        .call((methods, fields, read, unknown))?;
    let assign = lua.create_function(
        move |_, (_, key): (Table, mlua::Value)| -> mlua::Result<()> {
            let key = key_text(&key);
            Err(raise(cannot_set(owner, &key, members.contains(&key))))
        },
    )?;
    let text = lua.create_function(move |_, handle: Table| match owner {
        "unit" => {
            let type_id: String = handle.raw_get::<Table>("type")?.raw_get("id")?;
            Ok(format!("{type_id}#{}", handle.raw_get::<u32>("id")?))
        }
        "house" => handle.raw_get("name"),
        _ => Ok(owner.to_owned()),
    })?;
    let order = lua.create_function(|_, handle: Table| {
        in_call(|call, scratch| {
            // Houses sort before types, which sort by their index, and units after them.
            Ok(match call.bridge(&mut scratch.handles).handle(&handle) {
                Some(Value::Unit(unit)) => f64::from(u32::MAX) + f64::from(unit.0),
                Some(Value::House(house)) => f64::from(house.0) - f64::from(u32::MAX),
                _ => 0.0,
            })
        })
    })?;
    let entries = [
        ("__index", index),
        ("__newindex", assign),
        ("__tostring", text),
        ("__order", order),
    ];
    protected(lua, entries)
}

/// The arguments of most calls, taken with no allocation. The last is there to notice one too many.
type FewArguments = (mlua::Value, mlua::Value, mlua::Value, mlua::Value);

fn method(lua: &Lua, at: usize, member: &Member) -> mlua::Result<Function> {
    match usize::from(member.has_receiver) + member.entry.fields.len() {
        ..=3 => lua.create_function(move |lua, given: FewArguments| {
            invoke(lua, at, &<[_; 4]>::from(given))
        }),
        _ => lua.create_function(move |lua, given: Variadic<mlua::Value>| invoke(lua, at, &given)),
    }
}

fn invoke(lua: &Lua, at: usize, given: &[mlua::Value]) -> mlua::Result<mlua::Value> {
    in_call(|call, scratch| {
        let member = &call.view.program.words.members[at];
        let bridge = call.bridge(&mut scratch.handles);
        let mut raw = SmallVec::<[Value; 4]>::new();
        let count = given
            .iter()
            .rposition(|value| !value.is_nil())
            .map_or(0, |last| last + 1);
        for (place, value) in given[..count].iter().enumerate() {
            raw.push(match bridge.simple(value) {
                Some(value) => value,
                None => import_paid(&bridge, value, member.argument_name(place))?,
            });
        }
        let args = call
            .view
            .program
            .arguments(member, &raw, call.pack)
            .map_err(raise)?;
        if member.entry.kind == EntryKind::Query {
            return ask(lua, call, scratch, member, &args);
        }
        issue(lua, call, scratch, IssuedCommand::new(member, args))?;
        Ok(mlua::Nil)
    })
}

fn ask(
    lua: &Lua,
    call: &Call,
    scratch: &mut Scratch,
    member: &Member,
    args: &[Value],
) -> mlua::Result<mlua::Value> {
    if call.purpose == Purpose::Stats {
        return Err(super::this::beyond_stats(&member.entry.name));
    }
    let (answer, mut work) = call
        .view
        .charged(|| call.view.ask(call.world, member, args));
    let answer = answer.map_err(raise)?;
    if answer.is_table() {
        answer.walk(&mut |_| work += 1);
    }
    Sandbox::charge(lua, work)?;
    // A list is the script's own, to sort or shorten; another bonus's state is not.
    let frozen = matches!(answer, Value::Table(_));
    export(&call.bridge(&mut scratch.handles), &answer, frozen)
}

/// Adds a command to the handler's effects, within its budgets.
pub(super) fn issue(
    lua: &Lua,
    call: &Call,
    scratch: &mut Scratch,
    mut command: IssuedCommand,
) -> mlua::Result<()> {
    call.must_act("a command")?;
    let (effects, limits) = (&mut scratch.effects, &call.view.program.vm.limits);
    effects.spawns += usize::from(command.spawns);
    if effects.spawns > limits.spawns {
        return Err(too_many(lua, limits.spawns, "spawns"));
    }
    if effects.commands.len() >= limits.commands {
        return Err(too_many(lua, limits.commands, "commands"));
    }
    // Each line of a console is another, so none is a repeat.
    command.site = call.actor.and_then(|_| Sandbox::site(lua));
    effects.commands.push(command);
    Ok(())
}
