//! The arena's answers to scripts: one small function for each field and query.

use brevet::{HouseId, QueryId, StatId, Table, UnitId, Value, View, World};

use super::UnitRef;
use crate::arena::figures::rounds;
use crate::arena::geometry::{ANYWHERE, Point, cells, leptons, point};
use crate::arena::grid::{Entry, Houses};
use crate::arena::parts::Build;
use crate::arena::words::words;
use crate::arena::work::{JUDGE, LOOK, MAKE};
use crate::arena::world::Arena;

/// Given the unit and the query's argument, which is nil for a field.
type OfUnit = fn(UnitRef, &Value) -> Value;
type OfHouse = fn(&Arena, HouseId) -> Value;
type OfWorld = fn(&Arena, &[Value]) -> Value;

const OF_UNITS: &[(&str, OfUnit)] = &[
    ("unit.hp", |it, _| it.hp().into()),
    ("unit.max_hp", |it, _| it.max_hp().into()),
    ("unit.x", |it, _| cells(it.position().x).into()),
    ("unit.y", |it, _| cells(it.position().y).into()),
    ("unit.ammo", |it, _| it.ammo().map(rounds).into()),
    ("unit.max_ammo", |it, _| it.spec().data.ammo.into()),
    ("unit.target", |it, _| it.living_target().into()),
    ("unit.transport", |it, _| it.transport().into()),
    ("unit.docked_at", |it, _| it.living_dock().into()),
    ("unit.idle", |it, _| {
        (it.intent.order.is_none() && it.living_target().is_none()).into()
    }),
    ("unit.moving", |it, _| it.motion.moving.into()),
    ("unit.airborne", |it, _| it.is_airborne().into()),
    ("unit.name", |it, _| it.name.clone().into()),
    ("unit.stance", |it, _| it.intent.stance.name().into()),
    ("unit.order", |it, _| it.intent.order_name().into()),
    ("unit.in_range", |it, _| it.intent.in_range.into()),
    ("unit.ready_in", |it, _| {
        it.firing.ready_in(it.view.tick()).into()
    }),
    ("unit.primary", |it, _| weapon_in(it, 0)),
    ("unit.secondary", |it, _| weapon_in(it, 1)),
    ("unit.load", |it, _| rounds(it.load).into()),
    ("unit.passengers", |it, _| {
        it.world.work.add(it.passengers().len(), LOOK);
        it.passengers().iter().copied().collect()
    }),
    ("unit.on_map", |it, _| it.is_on_map().into()),
    ("unit.facing", |it, _| it.motion.facing.degrees().into()),
    ("unit.angle_to", |it, other| {
        let other = other.as_unit().and_then(|id| it.world.slot(id));
        let way = other.map(|other| it.world.position(other) - it.position());
        let way = way.filter(|way| *way != Point::default());
        let turn = way.map_or(0, |way| (way.degrees() - it.motion.facing.degrees()).abs());
        it.world.work.add(2, JUDGE);
        turn.min(360 - turn).into()
    }),
    // A unit that is long dead is further away than any other.
    ("unit.distance_to", |it, other| {
        let other = other.as_unit().and_then(|id| it.world.slot(id));
        let distance = |other| it.world.position(other).distance(it.position());
        cells(other.map_or(ANYWHERE, distance)).into()
    }),
    ("unit.wait", |it, weapon| {
        let weapon = it.weapon_or_first(weapon.as_text());
        weapon.map_or(0, |weapon| it.wait(weapon).ticks).into()
    }),
    ("unit.can_target", |it, other| {
        let other = other.as_unit().and_then(|id| it.other_on_map(id));
        let can = |other| it.useful_weapon(&other).is_some() || it.demolishes(&other);
        other.is_some_and(can).into()
    }),
];

const OF_HOUSES: &[(&str, OfHouse)] = &[
    ("house.credits", |it, id| it[id].credits().into()),
    ("house.x", |it, id| cells(it.base(id).x).into()),
    ("house.y", |it, id| cells(it.base(id).y).into()),
    ("house.computer", |it, id| it[id].computer.into()),
    ("house.neutral", |it, id| it[id].neutral.into()),
    ("house.defeated", |it, id| it.is_beaten(id).into()),
    ("house.queue", |it, id| {
        it.work.add(it[id].queue().len(), MAKE);
        it[id].queue().iter().map(queued).collect()
    }),
];

const OF_THE_WORLD: &[(&str, OfWorld)] = &[
    ("world.width", |it, _| it.size()[0].into()),
    ("world.height", |it, _| it.size()[1].into()),
    ("world.short_game", |it, _| it.state.short_game.into()),
    ("world.props", |it, _| {
        it.work.add(values_in(&it.state.props), JUDGE);
        it.state.props.clone()
    }),
    ("world.free_spot", |it, args| free_spot(it, args).into()),
    ("world.nearby", |it, args| {
        nearby(it, point(args), &args[2..])
    }),
    ("unit.nearby", |it, args| {
        let slot = args[0].as_unit().and_then(|unit| it.slot(unit));
        slot.map(|slot| nearby(it, it.position(slot), &args[1..]))
            .into()
    }),
];

/// Every field and query, in the order of their indexes.
pub fn answer_names() -> impl Iterator<Item = &'static str> {
    let (units, houses) = (OF_UNITS.iter(), OF_HOUSES.iter());
    let names = units.map(|it| it.0).chain(houses.map(|it| it.0));
    names.chain(OF_THE_WORLD.iter().map(|it| it.0))
}

/// `args` are the reach and the filter. Props are found only by one that says what to find.
fn nearby(arena: &Arena, at: Point, args: &[Value]) -> Value {
    let (reach, mut found) = (leptons(args[0].as_number().unwrap_or(0.0)), Vec::new());
    let mut add = |it: Entry| found.push(it.id.into());
    arena.search().within(at, reach, Houses::MAX, &mut add);
    if ["kind", "type", "tag"]
        .iter()
        .any(|key| !args[1].get(key).is_nil())
    {
        arena.search_props().within(at, reach, Houses::MAX, add);
    }
    Value::List(found)
}

fn weapon_in(unit: UnitRef, place: usize) -> Value {
    unit.loadout()[place].map(|it| it.id.clone()).into()
}

fn values_in(value: &Value) -> usize {
    1 + match value {
        Value::Table(table) => table.iter().map(|(_, it)| values_in(it)).sum::<usize>(),
        other => other.items().iter().map(values_in).sum(),
    }
}

fn queued(build: &Build) -> Value {
    let Ok(Value::Table(mut table)) = Value::from_data(build) else {
        return Value::Nil;
    };
    table.set("type", Value::Type(build.type_id.clone()));
    table.into()
}

fn free_spot(arena: &Arena, args: &[Value]) -> Option<Table> {
    let [type_id, x, y, reach] = args else {
        return None;
    };
    let spec = &arena.specs.types[arena.specs.type_number(type_id.as_text()?)?];
    let near = Point::from_cells([x.as_number()?, y.as_number()?]);
    let reach = reach.as_whole().unwrap_or(8).clamp(0, 32) as i32;
    let [x, y] = arena.free_spot(spec, near, reach, 0)?.to_cells();
    Some([("x", x), ("y", y)].into_iter().collect())
}

impl Arena {
    #[inline]
    fn unbilled_answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value {
        let (index, arg) = (query.index(), |at| args.get(at).unwrap_or(&Value::Nil));
        if let Some((_, answer)) = OF_UNITS.get(index) {
            let slot = Value::as_unit(arg(0)).and_then(|unit| self.slot(unit));
            let answer = |slot| answer(UnitRef::new(self, view, slot), arg(1));
            slot.map_or(Value::Nil, answer)
        } else if let Some((_, answer)) = OF_HOUSES.get(index - OF_UNITS.len()) {
            let house = Value::as_house(arg(0)).filter(|house| self.has_house(*house));
            house.map_or(Value::Nil, |house| answer(self, house))
        } else {
            OF_THE_WORLD[index - OF_UNITS.len() - OF_HOUSES.len()].1(self, args)
        }
    }
}

impl World for Arena {
    fn answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value {
        let start = self.work.open_bill();
        let answer = self.unbilled_answer(view, query, args);
        view.charge(self.work.close_bill(start));
        answer
    }

    fn aside(&self, ask: &mut dyn FnMut()) {
        self.work.aside(ask);
    }

    fn base_stat(&self, view: &View, id: UnitId, stat: StatId, of: Option<&str>) -> Option<f64> {
        UnitRef::new(self, view, self.slot(id)?).base_stat(stat, of)
    }

    fn allied(&self, one: HouseId, other: HouseId) -> bool {
        self.has_house(one) && self.has_house(other) && self.are_allied(one, other)
    }

    fn distance(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        cells(Point::from_cells(from).distance(Point::from_cells(to)))
    }

    fn why_not_aim(&self, view: &View, caster: UnitId) -> Option<&'static str> {
        let caster = UnitRef::new(self, view, self.slot(caster)?);
        let is_shut_in = caster.transport().is_some() && !caster.has(words().statuses.fires_inside);
        is_shut_in.then_some("is inside a transport")
    }

    fn why_not_target(
        &self,
        view: &View,
        house: HouseId,
        target: UnitId,
        is_sought: bool,
    ) -> Option<&'static str> {
        let (target, statuses) = (
            UnitRef::new(self, view, self.slot(target)?),
            &words().statuses,
        );
        let is_hidden = target.has(statuses.hidden) && !target.has(statuses.revealed);
        let reasons = [
            (target.transport().is_some(), "is inside a transport"),
            (!target.is_on_map(), "is off the map"),
            (
                target.spec().is_prop() && !is_sought,
                "is a prop, which the cast's `filter` would have to name",
            ),
            (is_hidden && !self.allied(house, target.house), "is hidden"),
        ];
        reasons.into_iter().find(|it| it.0).map(|it| it.1)
    }
}
