//! The bindings that a game programmer would write with mlua: the usual one, and a careful one.
//!
//! Both run the same Luau as Brevet, with a fuel count and a memory limit. Neither undoes a handler
//! that fails, and their state is a plain Lua table that no save would see.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use brevet::Limits;
use mlua::{Function, Lua, Table, UserData, UserDataFields, UserDataMethods, VmState};

use crate::workload::{Binding, Heals, MAX_HP, rank};

struct Game {
    hp: Vec<Cell<i64>>,
    commands: RefCell<Vec<(usize, i64)>>,
    fuel: Cell<u64>,
}

struct Unit(usize, Rc<Game>);

impl UserData for Unit {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("hp", |_, unit| Ok(unit.1.hp[unit.0].get()));
        fields.add_field_method_get("max_hp", |_, _| Ok(MAX_HP));
        fields.add_field_method_get("rank", |_, unit| Ok(rank(unit.0)));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("heal", |_, unit, amount: i64| {
            unit.1.commands.borrow_mut().push((unit.0, amount));
            Ok(())
        });
    }
}

struct Vm {
    lua: Lua,
    handler: Function,
    states: Vec<Table>,
    game: Rc<Game>,
    limits: Limits,
}

impl Vm {
    fn new(units: usize, with_state: bool) -> mlua::Result<Self> {
        let game = Rc::new(Game {
            hp: vec![Cell::new(MAX_HP); units],
            commands: RefCell::default(),
            fuel: Cell::new(u64::MAX),
        });
        let (lua, meter) = (Lua::new(), game.clone());
        lua.sandbox(true)?;
        lua.set_interrupt(move |_| {
            let left = meter
                .fuel
                .get()
                .checked_sub(1)
                .ok_or_else(|| mlua::Error::runtime("out of fuel"))?;
            meter.fuel.set(left);
            Ok(VmState::Continue)
        });
        let body = crate::handler_body("hit.attacker", with_state.then_some("state"));
        let handler = lua
            .load(format!("return function(hit, state) {body} end"))
            .eval()?;
        let states =
            (0..if with_state { units } else { 0 }).map(|_| lua.create_table_from([("total", 0)]));
        Ok(Self {
            states: states.collect::<mlua::Result<_>>()?,
            lua,
            handler,
            game,
            limits: Limits::default(),
        })
    }

    fn call(&self, event: &Table, attacker: usize, heals: &mut Heals) -> mlua::Result<()> {
        self.game.fuel.set(self.limits.handler_fuel);
        self.handler
            .call::<()>((event, self.states.get(attacker)))?;
        self.game
            .commands
            .borrow_mut()
            .drain(..)
            .for_each(|(unit, amount)| heals.record(unit, amount));
        Ok(())
    }
}

/// A fresh event table and fresh userdata for each event.
pub fn usual(units: usize, with_state: bool) -> Binding {
    let vm = Vm::new(units, with_state).unwrap();
    vm.lua.set_memory_limit(vm.limits.memory).unwrap();
    Box::new(move |hits, heals| {
        let raise = |hit: &crate::workload::Hit| {
            vm.game.hp[hit.victim].set(hit.hp);
            let victim = vm.lua.create_userdata(Unit(hit.victim, vm.game.clone()))?;
            let event = vm.lua.create_table()?;
            event.set("attacker", Unit(hit.attacker, vm.game.clone()))?;
            event.set("victim", &victim)?;
            event.set("target", &victim)?;
            event.set("weapon", "gun")?;
            event.set("amount", hit.lost)?;
            event.set("warhead", "plain")?;
            event.set("lost", hit.lost)?;
            event.set("killed", false)?;
            event.set("cause", "weapon")?;
            vm.call(&event, hit.attacker, heals)
        };
        hits.iter().try_for_each(raise).unwrap();
    })
}

/// Cached userdata and keys, one event table in which only what changes is written, and the memory
/// limit held only around the call.
pub fn careful(units: usize, with_state: bool) -> Binding {
    let vm = Vm::new(units, with_state).unwrap();
    let handles: Vec<_> = (0..units)
        .map(|unit| vm.lua.create_userdata(Unit(unit, vm.game.clone())).unwrap())
        .collect();
    let [attacker, victim, target, amount, lost] =
        ["attacker", "victim", "target", "amount", "lost"]
            .map(|key| vm.lua.create_string(key).unwrap());
    let event: Table = vm
        .lua
        .load("{ weapon = 'gun', warhead = 'plain', killed = false, cause = 'weapon' }")
        .eval()
        .unwrap();
    Box::new(move |hits, heals| {
        let raise = |hit: &crate::workload::Hit| {
            vm.game.hp[hit.victim].set(hit.hp);
            event.raw_set(&attacker, &handles[hit.attacker])?;
            event.raw_set(&victim, &handles[hit.victim])?;
            event.raw_set(&target, &handles[hit.victim])?;
            event.raw_set(&amount, hit.lost)?;
            event.raw_set(&lost, hit.lost)?;
            vm.lua.set_memory_limit(vm.limits.memory)?;
            vm.call(&event, hit.attacker, heals)?;
            vm.lua.set_memory_limit(0).map(drop)
        };
        hits.iter().try_for_each(raise).unwrap();
    })
}
