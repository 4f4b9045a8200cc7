//! The arena's answers to scripts: one small function for each field and query.

use brevet::{HouseId, QueryId, StatId, Table, UnitId, Value, View, World};

use super::{Arena, rounds};
use crate::arena::geometry::{ANYWHERE, Point, cells, leptons};
use crate::arena::grid::Houses;
use crate::arena::state::{Build, Unit};
use crate::arena::words::words;

/// What a script asks of a unit.
pub struct Question<'a> {
    arena: &'a Arena,
    view: &'a View,
    slot: usize,
    args: &'a [Value],
}

#[derive(Clone, Copy)]
pub enum Answer {
    Unit(OfUnit),
    House(OfHouse),
    World(OfWorld),
}

type OfUnit = fn(Question) -> Value;
type OfHouse = fn(&Arena, HouseId) -> Value;
type OfWorld = fn(&Arena, &[Value]) -> Value;

const OF_UNITS: &[(&str, OfUnit)] = &[
    ("unit.hp", |it| it.hp().into()),
    ("unit.max_hp", |it| it.arena.max_hp(it.view, it.slot).into()),
    ("unit.x", |it| cells(it.arena.position(it.slot).x).into()),
    ("unit.y", |it| cells(it.arena.position(it.slot).y).into()),
    ("unit.ammo", |it| it.arena.ammo(it.slot).map(rounds).into()),
    ("unit.max_ammo", |it| {
        it.arena.spec(it.slot).data.ammo.into()
    }),
    ("unit.target", |it| it.target().into()),
    ("unit.transport", |it| it.transport.into()),
    ("unit.docked_at", |it| {
        it.dock
            .filter(|dock| it.arena.alive(*dock).is_some())
            .into()
    }),
    ("unit.idle", |it| {
        (it.mind.order.is_none() && it.target().is_none()).into()
    }),
    ("unit.moving", |it| it.legs.moving.into()),
    ("unit.airborne", |it| it.arena.is_airborne(it.slot).into()),
    ("unit.name", |it| it.name.clone().into()),
    ("unit.stance", |it| it.mind.stance.name().into()),
    ("unit.order", |it| it.mind.order_name().into()),
    ("unit.in_range", |it| it.mind.in_range.into()),
    ("unit.ready_in", |it| {
        it.arms.ready_at.saturating_sub(it.view.tick()).into()
    }),
    ("unit.primary", |it| it.weapon_in(0)),
    ("unit.secondary", |it| it.weapon_in(1)),
    ("unit.load", |it| rounds(it.load).into()),
    ("unit.passengers", |it| {
        it.passengers.iter().copied().collect()
    }),
    ("unit.nearby", |it| it.nearby()),
    ("unit.distance_to", |it| it.distance().into()),
    ("unit.wait", |it| it.wait().into()),
    ("unit.can_target", |it| it.can_target().into()),
];

const OF_HOUSES: &[(&str, OfHouse)] = &[
    ("house.credits", |arena, house| arena[house].credits.into()),
    ("house.x", |arena, house| cells(arena.base(house).x).into()),
    ("house.y", |arena, house| cells(arena.base(house).y).into()),
    ("house.computer", |arena, house| {
        arena[house].computer.into()
    }),
    ("house.neutral", |arena, house| arena[house].neutral.into()),
    ("house.defeated", |arena, house| {
        arena.is_beaten(house).into()
    }),
    ("house.queue", |arena, house| {
        arena[house].queue.iter().map(queued).collect()
    }),
];

const OF_THE_WORLD: &[(&str, OfWorld)] = &[
    ("world.width", |arena, _| cells(arena.state.size.x).into()),
    ("world.height", |arena, _| cells(arena.state.size.y).into()),
    ("world.short_game", |arena, _| arena.state.short_game.into()),
    ("world.props", |arena, _| arena.state.props.clone()),
    ("world.free_spot", |arena, args| {
        free_spot(arena, args).into()
    }),
];

/// Every field and query, by name.
pub fn answers() -> impl Iterator<Item = (&'static str, Answer)> {
    let units = OF_UNITS
        .iter()
        .map(|(name, answer)| (*name, Answer::Unit(*answer)));
    let houses = OF_HOUSES
        .iter()
        .map(|(name, answer)| (*name, Answer::House(*answer)));
    let world = OF_THE_WORLD
        .iter()
        .map(|(name, answer)| (*name, Answer::World(*answer)));
    units.chain(houses).chain(world)
}

impl std::ops::Deref for Question<'_> {
    type Target = Unit;

    fn deref(&self) -> &Self::Target {
        &self.arena[self.slot]
    }
}

impl Question<'_> {
    fn argument(&self) -> &Value {
        self.args.get(1).unwrap_or(&Value::Nil)
    }

    fn other(&self) -> Option<usize> {
        self.arena.slot(self.argument().as_unit()?)
    }

    /// Within `max_hp` even before the battle has heard that it fell.
    fn hp(&self) -> i64 {
        self.hp.min(self.arena.max_hp(self.view, self.slot))
    }

    fn target(&self) -> Option<UnitId> {
        self.mind
            .target
            .filter(|target| self.arena.alive(*target).is_some())
    }

    fn weapon_in(&self, place: usize) -> Value {
        let number = self.arena.loadout(self.view, self.slot)[place];
        number
            .map(|number| self.arena.specs.weapons[number].id.clone())
            .into()
    }

    fn nearby(&self) -> Value {
        let reach = leptons(self.argument().as_number().unwrap_or(0.0));
        let found = self
            .arena
            .grid
            .within(self.arena.position(self.slot), reach, Houses::MAX);
        found.map(|entry| entry.id).collect()
    }

    /// A unit that is long dead is further away than any other.
    fn distance(&self) -> f64 {
        let from = self.arena.position(self.slot);
        let distance = self
            .other()
            .map(|other| self.arena.position(other).distance(from));
        cells(distance.unwrap_or(ANYWHERE))
    }

    fn wait(&self) -> u64 {
        let weapon = self
            .arena
            .weapon_or_first(self.view, self.slot, self.argument().as_text());
        weapon.map_or(0, |weapon| self.arena.wait(self.view, self.slot, weapon))
    }

    fn can_target(&self) -> bool {
        let Self {
            arena, view, slot, ..
        } = *self;
        self.other()
            .filter(|other| arena[*other].is_on_map())
            .is_some_and(|other| {
                arena.useful_weapon(view, slot, other).is_some() || arena.demolishes(slot, other)
            })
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

impl World for Arena {
    fn answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value {
        let asked = args.first().unwrap_or(&Value::Nil);
        match words().answers[query.index()] {
            Answer::Unit(answer) => {
                let slot = asked.as_unit().and_then(|unit| self.slot(unit));
                slot.map(|slot| {
                    answer(Question {
                        arena: self,
                        view,
                        slot,
                        args,
                    })
                })
                .into()
            }
            Answer::House(answer) => {
                let house = asked.as_house().filter(|house| self.has_house(*house));
                house.map(|house| answer(self, house)).into()
            }
            Answer::World(answer) => answer(self, args),
        }
    }

    fn base_stat(
        &self,
        view: &View,
        unit: UnitId,
        stat: StatId,
        weapon: Option<&str>,
    ) -> Option<f64> {
        let slot = self.slot(unit)?;
        let (spec, stats) = (self.spec(slot), &words().stats);
        let weapon = || match weapon {
            Some(id) => self.specs.weapon(&id.to_lowercase()),
            None => self
                .loadout(view, slot)
                .iter()
                .flatten()
                .next()
                .map(|it| &self.specs.weapons[*it]),
        };
        Some(match stat {
            _ if stat == stats.max_hp => spec.data.hp as f64,
            _ if stat == stats.speed => spec.data.speed,
            _ if stat == stats.sight => spec.data.sight,
            _ if stat == stats.crusher => f64::from(spec.data.crusher),
            _ if stat == stats.capacity => spec.data.capacity as f64,
            _ if stat == stats.gather_rate => spec.data.gather_rate,
            _ if stat == stats.range => weapon()?.data.range,
            _ if stat == stats.burst => self.base_burst(slot, weapon()?),
            _ => return None,
        })
    }

    fn allied(&self, one: HouseId, other: HouseId) -> bool {
        self.has_house(one) && self.has_house(other) && self.are_allied(one, other)
    }
}
