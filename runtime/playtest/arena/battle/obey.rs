//! The commands that scripts can give, each turned into a call of a mechanism.
//!
//! The runtime has checked the arguments' types, and that the unit acted on is alive. Figures may
//! still be of any size, and other units may be long dead. A command that would come to nothing is
//! stopped by `objections`.

use brevet::{Cause, Command, HouseId, UnitId, Value};

use super::Battle;
use super::damage::Blast;
use crate::arena::figures::{self, THOUSANDTHS};
use crate::arena::geometry::{Point, leptons};
use crate::arena::scenario::Field;
use crate::arena::state::{Errand, Order, Strike};
use crate::arena::words::words;

/// How to carry out a command, given what it was called on and its other arguments.
#[derive(Clone, Copy)]
pub enum Obey {
    Unit(fn(&mut Battle, usize, &[Value], &Cause)),
    /// On a unit, in the name of the one whose bonus gave it.
    Attributed(fn(&mut Battle, usize, Option<UnitId>, &[Value], &Cause)),
    House(fn(&mut Battle, HouseId, &[Value], &Cause)),
    World(fn(&mut Battle, &[Value], &Cause)),
}

use Obey::{Attributed, House, Unit, World};

/// Every command, by name.
pub const COMMANDS: &[(&str, Obey)] = &[
    (
        "unit.heal",
        Attributed(|it, unit, by, args, cause| it.heal(unit, by, figures::amount(&args[0]), cause)),
    ),
    ("unit.fire", Unit(Battle::fire_extra)),
    (
        "unit.attack",
        Unit(|it, unit, args, cause| {
            args[0]
                .as_unit()
                .into_iter()
                .for_each(|target| it.order_attack(unit, target, cause));
        }),
    ),
    (
        "unit.move_to",
        Unit(|it, unit, args, cause| it.order_errand(unit, Errand::Move(point(args)), cause)),
    ),
    (
        "unit.crush",
        Unit(|it, unit, args, cause| send(it, unit, args[0].as_unit().map(Errand::Crush), cause)),
    ),
    (
        "unit.dock",
        Unit(|it, unit, args, cause| send(it, unit, args[0].as_unit().map(Errand::Dock), cause)),
    ),
    (
        "unit.enter",
        Unit(|it, unit, args, cause| send(it, unit, args[0].as_unit().map(Errand::Enter), cause)),
    ),
    (
        "unit.gather",
        Unit(|it, unit, _, cause| it.order_ore(unit, Order::Gather, cause)),
    ),
    (
        "unit.deliver",
        Unit(|it, unit, _, cause| it.order_ore(unit, Order::Deliver, cause)),
    ),
    ("unit.stop", Unit(|it, unit, _, cause| it.stop(unit, cause))),
    ("unit.set_stance", Unit(set_stance)),
    (
        "unit.set_wait",
        Unit(|it, unit, args, _| {
            let ticks = (!args[0].is_nil()).then(|| figures::ticks(&args[0]));
            it.set_wait(unit, ticks);
        }),
    ),
    (
        "unit.add_ammo",
        Unit(|it, unit, args, _| {
            it.world
                .add_ammo(unit, figures::change(&args[0]) * THOUSANDTHS);
        }),
    ),
    (
        "unit.add_load",
        Unit(|it, unit, args, _| {
            it.add_load(unit, figures::change(&args[0]) * THOUSANDTHS);
        }),
    ),
    (
        "unit.scatter",
        Unit(|it, unit, args, _| it.scatter(unit, args[0].as_unit())),
    ),
    (
        "unit.lay_mine",
        Unit(|it, unit, args, cause| it.lay_mine(unit, args[0].as_text(), cause)),
    ),
    (
        "unit.chronoshift",
        Unit(|it, unit, args, cause| it.chronoshift(unit, point(args), cause)),
    ),
    (
        "unit.unload",
        Unit(|it, unit, _, cause| it.unload(unit, cause)),
    ),
    (
        "unit.replace_with",
        Unit(|it, unit, args, cause| {
            type_number(it, &args[0])
                .into_iter()
                .for_each(|spec| it.replace(unit, spec, cause));
        }),
    ),
    ("unit.sell", Unit(|it, unit, _, cause| it.sell(unit, cause))),
    (
        "unit.destroy",
        Unit(|it, unit, _, cause| it.destroy(unit, cause)),
    ),
    (
        "unit.remove",
        Unit(|it, unit, _, cause| it.remove(unit, cause)),
    ),
    (
        "house.add_credits",
        House(|it, house, args, _| it.pay(house, figures::credits(&args[0]))),
    ),
    (
        "house.build",
        House(|it, house, args, cause| {
            it.enqueue(house, args[0].as_text().unwrap_or_default(), cause);
        }),
    ),
    (
        "house.hold_build",
        House(|it, house, args, _| {
            it.hold_build(house, args[0].as_bool().unwrap_or(true));
        }),
    ),
    (
        "house.cancel_build",
        House(|it, house, _, _| it.cancel_build(house)),
    ),
    ("house.pay_back", House(pay_back)),
    (
        "house.fire_sale",
        House(|it, house, _, cause| it.fire_sale(house, cause)),
    ),
    ("world.spawn", World(spawn)),
    ("world.damage", World(damage)),
    ("world.blast", World(blast)),
    (
        "world.add_field",
        World(|it, args, cause| {
            let added = it.add_field(pair(args), Field::usual_radius(), figures::amount(&args[2]));
            added.unwrap_or_else(|problem| it.warn(cause, problem));
        }),
    ),
    (
        "world.add_water",
        World(|it, args, cause| {
            it.add_water(pair(args), pair(&args[2..]))
                .unwrap_or_else(|problem| it.warn(cause, problem));
        }),
    ),
    (
        "world.set_short_game",
        World(|it, args, _| {
            it.world.state.short_game = args[0].as_bool().unwrap_or_default();
        }),
    ),
];

impl Battle {
    pub(super) fn obey(&mut self, command: &Command) {
        let (args, cause) = (command.args.as_slice(), &command.cause);
        if let Some(reason) = self.why_not_obey(COMMANDS[command.id.index()].0, args) {
            return self.rt.ignored(command, reason);
        }
        match (words().commands[command.id.index()], args) {
            (Unit(obey), [Value::Unit(unit), args @ ..]) => {
                if let Some(slot) = self.world.slot(*unit) {
                    obey(self, slot, args, cause);
                }
            }
            (Attributed(obey), [Value::Unit(unit), args @ ..]) => {
                if let Some(slot) = self.world.slot(*unit) {
                    obey(self, slot, command.by, args, cause);
                }
            }
            (House(obey), [Value::House(house), args @ ..]) if self.world.has_house(*house) => {
                obey(self, *house, args, cause);
            }
            (World(obey), args) => obey(self, args, cause),
            _ => {}
        }
    }
}

fn pair(args: &[Value]) -> [f64; 2] {
    [&args[0], &args[1]].map(|axis| axis.as_number().unwrap_or_default())
}

fn point(args: &[Value]) -> Point {
    Point::from_cells(pair(args))
}

fn type_number(battle: &Battle, type_id: &Value) -> Option<usize> {
    battle.world.specs.type_number(type_id.as_text()?)
}

fn send(battle: &mut Battle, slot: usize, errand: Option<Errand>, cause: &Cause) {
    if let Some(errand) = errand {
        battle.order_errand(slot, errand, cause);
    }
}

fn set_stance(battle: &mut Battle, slot: usize, args: &[Value], cause: &Cause) {
    match args[0].as_text().unwrap_or_default().parse() {
        Ok(stance) => battle.set_stance(slot, stance, cause),
        Err(problem) => battle.warn(cause, problem),
    }
}

fn pay_back(battle: &mut Battle, house: HouseId, args: &[Value], cause: &Cause) {
    if let Some(spec) = type_number(battle, &args[0]) {
        let price = battle
            .price(house, spec, cause)
            .map_or(0, |quote| quote.price);
        battle.pay(house, price);
    }
}

fn spawn(battle: &mut Battle, args: &[Value], cause: &Cause) {
    let house = args[1]
        .as_house()
        .filter(|house| battle.world.has_house(*house));
    if let (Some(spec), Some(house)) = (type_number(battle, &args[0]), house) {
        battle.muster(spec, house, point(&args[2..]), cause);
    }
}

/// From the arguments `amount`, `warhead` and `attacker`.
fn strike(battle: &Battle, args: &[Value], cause: &Cause) -> Strike {
    let attacker = battle.attacker_named(&args[2]);
    battle.bare_strike(
        attacker,
        figures::amount(&args[0]),
        args[1].as_text(),
        cause.clone(),
    )
}

fn damage(battle: &mut Battle, args: &[Value], cause: &Cause) {
    if let Some(victim) = args[0].as_unit().and_then(|unit| battle.world.alive(unit)) {
        battle.hit(&strike(battle, &args[1..], cause), victim, None);
    }
}

fn blast(battle: &mut Battle, args: &[Value], cause: &Cause) {
    battle.explode(&Blast {
        strike: strike(battle, &args[2..], cause),
        at: point(args),
        reach: args[5].as_number().map(leptons),
        aloft: None,
    });
}
