//! The fields, queries and commands of units, houses and `world`, bound from the vocabulary.

use std::sync::Arc;

use mlua::{Lua, Table};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::objects::FIELD;
use super::{FIRST, IssuedCommand, Purpose, Returned, SECOND, Scope, in_call, too_many};
use crate::core::program::vm::{Access, GameData, key_text, protected};
use crate::core::program::{
    Bridge, Builtin, Member, Provider, Words, cannot_set, export, export_text, import_argument,
    new_table,
};
use crate::core::sandbox::luau::{Item, Object, Pinned, Scalar, Stack, native, numbered_native};
use crate::core::sandbox::meter;
use crate::core::state::{Holder, Owner};
use crate::core::stored::Size;
use crate::core::vocabulary::{Base, EntryKind};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

const OWNERS: [&str; 3] = ["unit", "house", "world"];
const UNIT: usize = 0;
const HOUSE: usize = 1;
const WORLD: usize = 2;

/// The overhead of checking a call, and of keeping a command until its turn.
const CALL: u64 = 16;
const COMMAND: u64 = 50;

type Members = FxHashMap<Box<[u8]>, Access>;

/// What natives need of the vocabulary even at load, when they have no program.
struct Known {
    /// By owner. A unit's are with the program, where a call finds them sooner.
    members: [Members; 3],
    /// The full names of the host's words, and whether it offers each.
    words: Arc<[(String, bool)]>,
}

/// Gives the members of units by the numbers of their `keys`, and the metatables of houses and of `world`.
pub(super) fn bind(
    lua: &Lua,
    words: &Words,
    keys: &FxHashMap<Box<[u8]>, u32>,
) -> mlua::Result<(Vec<Option<Access>>, [Table; 2])> {
    let mut members: [Members; 3] = Default::default();
    for (at, member) in words.members.iter().enumerate() {
        let Some(owner) = OWNERS.iter().position(|it| *it == member.entry.owner()) else {
            continue;
        };
        let access = match member.entry.kind {
            EntryKind::Field => Access::Field(at),
            _ => Access::Method(Pinned::new(lua, numbered_native(lua, at, invoke)?)?),
        };
        members[owner].insert(member.entry.member().as_bytes().into(), access);
    }
    let offered = words.members.iter().map(|it| (it.entry.name.clone(), true));
    let withheld = words.vocabulary.host_words().filter(|it| it.id.is_none());
    let words = offered
        .chain(withheld.map(|it| (it.name.clone(), false)))
        .collect();
    let mut of_units = Vec::from_iter(keys.iter().map(|_| None));
    for (name, access) in members[UNIT].drain() {
        of_units[keys[&name] as usize] = Some(access);
    }
    lua.set_app_data(Known { members, words });
    let hook = |owner, name| {
        Ok::<_, mlua::Error>(match name {
            "__index" => (name, numbered_native(lua, owner, index)?),
            "__newindex" => (name, numbered_native(lua, owner, assign)?),
            "__tostring" => (name, numbered_native(lua, owner, text)?),
            _ => (name, native(lua, order)?),
        })
    };
    let house = [
        hook(HOUSE, "__index")?,
        hook(HOUSE, "__newindex")?,
        hook(HOUSE, "__tostring")?,
        hook(HOUSE, "__order")?,
    ];
    let world = [
        hook(WORLD, "__index")?,
        hook(WORLD, "__newindex")?,
        hook(WORLD, "__tostring")?,
        hook(WORLD, "__order")?,
        ("__fields", native(lua, world_fields)?),
    ];
    Ok((of_units, [protected(lua, house)?, protected(lua, world)?]))
}

/// The metamethods of a unit's object, but for reading a field.
pub(super) fn unit_hooks(lua: &Lua) -> mlua::Result<Table> {
    lua.create_table_from([
        ("__newindex", numbered_native(lua, UNIT, assign)?),
        ("__tostring", numbered_native(lua, UNIT, text)?),
        ("__order", native(lua, order)?),
        ("__fields", native(lua, unit_fields)?),
    ])
}

fn with_known<R>(stack: Stack, body: impl FnOnce(&Known) -> R) -> R {
    body(
        &stack
            .lua()
            .app_data_ref()
            .expect("every program has members"),
    )
}

/// The names of an owner's words, each with whether the host offers it.
fn names(known: &Known, owner: usize) -> impl Iterator<Item = (&str, bool)> + Clone {
    let words = known.words.iter();
    words.filter_map(move |(name, offered)| {
        Some((
            name.strip_prefix(OWNERS[owner])?.strip_prefix('.')?,
            *offered,
        ))
    })
}

#[cold]
fn unknown(stack: Stack, owner: usize, key: Item) -> Diagnostic {
    let key = key_text(key);
    with_known(stack, |known| {
        let offered = names(known, owner).filter(|it| it.1).map(|it| it.0);
        let problem = Diagnostic::unknown(&format!("{} field", OWNERS[owner]), &key, offered);
        match names(known, owner).any(|it| it == (&key, false)) {
            true => problem.help("this game does not offer it"),
            false => problem,
        }
    })
}

/// Of a house or of `world`.
fn index(stack: Stack, owner: usize) -> Returned {
    let name = stack.text(SECOND).unwrap_or_default();
    meter::overhead(FIELD)?;
    if owner == WORLD && name == b"data" {
        push_data(stack);
        return Ok(1);
    }
    let field = with_known(stack, |known| match known.members[owner].get(name) {
        Some(Access::Field(at)) => Ok(Some(*at)),
        Some(Access::Method(method)) => {
            stack.push_pinned(method);
            Ok(None)
        }
        None => Err(()),
    });
    let Some(at) = field.map_err(|()| unknown(stack, owner, stack.get(SECOND)))? else {
        return Ok(1);
    };
    in_call(stack, |scope| {
        let (member, receiver) = (
            &scope.call.view.program.words.members[at],
            scope.handle(stack.get(FIRST)),
        );
        scope.may_ask(member)?;
        scope.answer(member, receiver.as_slice()).map(|()| 1)
    })
}

fn push_data(stack: Stack) {
    let data = stack.lua().app_data_ref::<GameData>();
    data.expect("every program has data").0.push(stack);
}

fn world_fields(stack: Stack) -> Returned {
    let fields = new_table(stack, 0, 3)?;
    for name in [&b"data"[..], b"type", b"types"] {
        stack.push_text(name);
        stack.push_text(name);
        if !stack.raw_get(FIRST) {
            stack.drop_from(stack.top());
            push_data(stack);
        }
        stack.raw_set(fields);
    }
    stack.set_frozen(fields, true);
    Ok(1)
}

fn assign(stack: Stack, owner: usize) -> Returned {
    let key = key_text(stack.get(SECOND));
    let is_field = with_known(stack, |known| {
        names(known, owner).any(|it| it == (&key, true))
    });
    Err(cannot_set(OWNERS[owner], &key, is_field))
}

fn text(stack: Stack, owner: usize) -> Returned {
    meter::overhead(CALL)?;
    let text = match owner {
        WORLD => OWNERS[WORLD].to_owned(),
        _ => in_call(stack, |scope| {
            let view = scope.call.view;
            Ok(match scope.handle(stack.get(FIRST)) {
                Some(Value::Unit(id)) => {
                    format!("{}#{}", view.type_of(id).unwrap_or_default(), id.0)
                }
                Some(Value::House(id)) => view.houses[id.0 as usize].name.clone(),
                _ => String::new(),
            })
        })?,
    };
    export_text(stack, text.as_bytes()).map(|()| 1)
}

/// Houses sort before types, which sort by their index, and units after them.
fn order(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        stack.push_number(match scope.unit_or_house(stack.get(FIRST)) {
            Some(Value::Unit(unit)) => f64::from(u32::MAX) + f64::from(unit.0),
            Some(Value::House(house)) => f64::from(house.0) - f64::from(u32::MAX),
            _ => 0.0,
        });
        meter::overhead(FIELD).map(|()| 1)
    })
}

/// Whether a walk of a unit shows this field.
#[inline]
fn is_listed(member: &Member) -> bool {
    use Builtin::{Alive, Rank, UnitHouse, UnitId, UnitType};
    let is_basic = matches!(
        member.provider,
        Provider::Runtime(UnitId | UnitHouse | UnitType | Alive | Rank)
    );
    is_basic || member.entry.hot
}

fn unit_fields(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let Some(object) = stack.object(FIRST) else {
            return Ok(0);
        };
        let members = scope.call.view.program.words.members.iter();
        let listed = members.filter(|it| is_listed(it) && it.entry.owner() == "unit");
        meter::overhead(CALL)?;
        scope.push_fields(listed.map(|it| it.entry.member()), |scope, key, _| {
            scope.read_unit(object, key)
        })
    })
}

/// A query or a command, by its index among the members.
fn invoke(stack: Stack, at: usize) -> Returned {
    in_call(stack, |scope| {
        let program = &scope.call.view.program;
        let member = &program.words.members[at];
        let mut given = SmallVec::<[Value; 4]>::new();
        for (place, slot) in stack.slots_from(1).enumerate() {
            given.push(import_argument(scope, slot, || {
                member.argument_name(place)
            })?);
        }
        meter::overhead(CALL + 2 * given.len() as u64)?;
        let mut args = program.arguments(member, &given, scope.call.pack)?;
        if member.entry.kind == EntryKind::Command {
            scope.call.view.check_command(member, &args)?;
            if member.has_builtin_args {
                meter::overhead(
                    COMMAND + 40 * args.last().map_or(0, |it| Size::of_value(it).values) as u64,
                )?;
            }
            scope.scratch.effects.adds_to_meters |=
                member.provider == Provider::Runtime(Builtin::AddMeter);
            return scope.issue(IssuedCommand::new(member, args)).map(|()| 0);
        }
        scope.may_ask(member)?;
        if !member.has_receiver {
            see_from(scope.call.holder, member, &mut args);
        }
        match (member.provider, &args[..]) {
            (Provider::Runtime(Builtin::Bonus), [holder, Value::Text(name)]) => {
                scope.push_bonus(Holder::of(holder), name)?;
            }
            _ => scope.answer(member, &args)?,
        }
        Ok(1)
    })
}

/// Gives each filter that has no point of view this one.
fn see_from(holder: Holder, member: &Member, args: &mut [Value]) {
    for (field, arg) in member.entry.fields.iter().zip(args) {
        if let (Base::Filter, Value::Table(filter)) = (field.shape.base, arg)
            && filter.get("of").is_nil()
        {
            filter.set("of", holder);
        }
    }
}

impl Scope<'_> {
    /// Pushes a field or a method of a unit.
    #[inline]
    pub fn read_unit(&mut self, object: Object, key: Option<u32>) -> Result<(), Diagnostic> {
        let (stack, program) = (self.stack, &self.call.view.program);
        let access = key.and_then(|it| self.bound().unit_members.get(it as usize)?.as_ref());
        let (member, (unit, standing)) = match access.zip(self.scratch.handles.met(object)) {
            Some((Access::Field(at), met)) => (&program.words.members[*at], *met),
            Some((Access::Method(method), _)) => {
                stack.push_pinned(method);
                return Ok(());
            }
            None => return Err(unknown(stack, UNIT, stack.get(SECOND))),
        };
        match (member.provider, standing.type_index) {
            (Provider::Runtime(Builtin::UnitType), Some(index)) => {
                self.call.vm.types[index].push(stack)
            }
            (Provider::Runtime(Builtin::UnitType), None) => self.answer(member, &[unit.into()])?,
            (Provider::Runtime(Builtin::UnitHouse), _) => self.push_house(standing.house),
            _ if is_listed(member) => match self.call.scalar(member.provider, &(unit, standing)) {
                Scalar::Nil => stack.push_nil(),
                Scalar::Bool(flag) => stack.push_bool(flag),
                Scalar::Number(number) => stack.push_number(number),
            },
            _ => {
                self.may_ask(member)?;
                self.answer(member, &[unit.into()])?;
            }
        }
        Ok(())
    }

    #[inline]
    fn may_ask(&self, member: &Member) -> Result<(), Diagnostic> {
        match self.call.purpose {
            Purpose::Stats => Err(super::this::beyond_stats(&member.entry.name)),
            _ => Ok(()),
        }
    }

    fn answer(&mut self, member: &Member, args: &[Value]) -> Result<(), Diagnostic> {
        let view = self.call.view;
        match view.charged(|| view.ask(self.call.world, member, args)) {
            (Ok(answer), fuel) => self.give(&answer, fuel),
            (Err(error), fuel) => meter::pay(fuel, 0, 0).and(Err(error)),
        }
    }

    /// Pushes an answer for which `fuel` was charged.
    #[inline]
    fn give(&mut self, answer: &Value, mut fuel: u64) -> Result<(), Diagnostic> {
        if answer.is_table() {
            answer.walk(&mut |_| fuel = fuel.saturating_add(1));
        }
        meter::pay(fuel, FIELD + 2, 0)?;
        // A list is the script's own, to sort or shorten.
        export(self, answer, matches!(answer, Value::Table(_)))
    }

    /// Pushes the params and state of a bonus, frozen, or nil.
    fn push_bonus(&mut self, holder: Holder, name: &str) -> Result<(), Diagnostic> {
        let (stack, view) = (self.stack, self.call.view);
        let definition = view.program.definition(name, None)?;
        let Some(instance) = view.instance(Owner::new(holder, definition)) else {
            stack.push_nil();
            return Ok(());
        };
        let both = new_table(stack, 0, 2)?;
        stack.push_text(b"params");
        export(self, &instance.params.values.clone().into(), true)?;
        stack.raw_set(both);
        stack.push_text(b"state");
        self.push_stored(&instance.state, true)?;
        stack.raw_set(both);
        stack.set_frozen(both, true);
        meter::overhead(4 * instance.params.size.values as u64)
    }

    /// Adds a command to the handler's effects, within its budgets.
    pub fn issue(&mut self, mut command: IssuedCommand) -> Result<(), Diagnostic> {
        self.call.must_act("a command")?;
        let (effects, limits) = (&mut self.scratch.effects, &self.call.view.program.vm.limits);
        effects.spawns += usize::from(command.spawns);
        if effects.spawns > limits.spawns {
            return Err(too_many(limits.spawns, "spawns"));
        }
        if effects.commands.len() >= limits.commands {
            return Err(too_many(limits.commands, "commands"));
        }
        // Each line of a console is another, so none is a repeat.
        command.site = self.call.actor.and_then(|_| self.stack.site());
        effects.commands.push(command);
        meter::overhead(COMMAND)
    }
}
