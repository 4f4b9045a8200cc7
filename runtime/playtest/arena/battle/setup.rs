//! Starting a battle: its map, its houses, and the scenario's groups and orders.

use brevet::{Cause, Diagnostic, Error, HouseId, Notice, Runtime, Table, Value};

use super::Battle;
use super::spawning::Spawn;
use crate::arena::data::Movement;
use crate::arena::figures::{MAX_CELLS, MAX_HOUSES, TICKS_PER_SECOND, cut};
use crate::arena::geometry::{CELL, Point, Rect, leptons};
use crate::arena::parts::{Task, Which};
use crate::arena::queries::require;
use crate::arena::rules::{Rules, props_table, top_rank};
use crate::arena::scenario::{Group, HouseSpec, OrderSpec, Scenario, Stance};
use crate::arena::specs::TypeSpec;
use crate::arena::words::{UnitVerb, words};
use crate::arena::world::{Arena, CastOrder, State};

impl Battle {
    /// Sets a scenario up, and plays tick 0.
    pub fn start(rules: Rules, scenario: &Scenario, seed: u64, trace: bool) -> Result<Self, Error> {
        let warnings = scenario.check(&rules)?;
        let mut battle = Self::on_map(rules, scenario.size, seed, trace);
        let world = &mut battle.world;
        let state = &mut world.state;
        state.scenario.clone_from(&scenario.name);
        state.last_tick = Some(cut(scenario.seconds * f64::from(TICKS_PER_SECOND)) as u64);
        state.short_game = scenario.short_game.unwrap_or(state.short_game);
        state.jitter = leptons(scenario.jitter);
        state.props = props_table(&scenario.props).into();
        for warning in warnings {
            battle.journal.note(0, Notice::Warning(warning));
        }
        for water in &scenario.water {
            world.add_water(Point::from_cells(water.at), Point::from_cells(water.size));
        }
        for field in &scenario.field {
            world.add_field(Point::from_cells(field.at), field.radius, field.ore);
        }
        for spec in &scenario.house {
            battle.find_or_add_house(&spec.name)?;
        }
        for spec in &scenario.house {
            battle.configure_house(spec)?;
        }
        for group in &scenario.unit {
            battle.add_group(group)?;
        }
        battle.open_match();
        for order in &scenario.order {
            battle.schedule(order.tick, Task::Order(Box::new(order.clone())));
        }
        battle.run_agenda();
        battle.world.decide_outcome(battle.tick());
        battle.finish();
        Ok(battle)
    }

    /// A bare field for tests: nothing acts unless told to, and the battle never ends.
    pub fn empty(rules: Rules, trace: bool) -> Self {
        let mut battle = Self::on_map(rules, [MAX_CELLS; 2], 1, trace);
        battle.open_match();
        battle.finish();
        battle
    }

    fn on_map(rules: Rules, size: [f64; 2], seed: u64, trace: bool) -> Self {
        let mut state = State::new(seed, Point::from_cells(size));
        state.short_game = rules.data().economy.short_game;
        let rt = Runtime::new(rules.program, seed);
        Self::new(rt, Arena::without_units(state, rules.specs), trace)
    }

    fn open_match(&mut self) {
        self.announce_houses(0);
        self.tell(words().events.match_started, &Cause::new("scenario"), &[]);
        self.settle();
    }

    fn announce_houses(&mut self, first: usize) {
        let cause = self.causes.scenario.clone();
        self.settle();
        for house in self.world.house_ids().skip(first) {
            self.tell(words().events.house_joined, &cause, &[house.into()]);
            self.settle();
        }
    }

    /// Adds a house, or changes the given keys of the one of that name. Unknown allies are added.
    pub fn add_house(&mut self, spec: &HouseSpec) -> Result<HouseId, Error> {
        let known = self.world.house_ids().len();
        let house = self.find_or_add_house(&spec.name)?;
        let configured = self.configure_house(spec);
        self.announce_houses(known);
        self.finish();
        configured.map(|()| house)
    }

    fn find_or_add_house(&mut self, name: &str) -> Result<HouseId, Error> {
        if let Some(house) = self.house_named(name) {
            return Ok(house);
        }
        let reason = format_args!("a battle has at most {MAX_HOUSES} houses");
        require(self.world.house_ids().len() < MAX_HOUSES, reason)?;
        let id = self.rt.add_house(name, None, Table::default());
        self.world.add_house(id, name);
        Ok(id)
    }

    fn configure_house(&mut self, spec: &HouseSpec) -> Result<(), Error> {
        let id = self.world.find_house_named(&spec.name)?;
        let base = spec.at.map(|at| self.world.find_point(at)).transpose()?;
        for name in &spec.allies {
            let ally = self.find_or_add_house(name)?;
            self.world.ally(id, ally);
        }
        let house = &mut self.world[id];
        house.base = base.or(house.base);
        house.configure(spec);
        let (faction, props) = (house.faction.as_deref(), props_table(&house.props));
        self.rt.add_house(&house.name, faction, props);
        Ok(())
    }

    /// Places a group of the scenario, or books its later arrival.
    fn add_group(&mut self, group: &Group) -> Result<(), Error> {
        if group.tick == 0 {
            self.place_group(group)
                .map_err(|error| Diagnostic::error(error.to_string()))?;
        }
        if let Some(wait) = Some(group.tick).filter(|tick| *tick > 0).or(group.every) {
            let house = self.world.find_house_named(&group.house)?;
            self.world[house].awaited += 1;
            self.schedule(wait, Task::Arrival(Box::new(group.clone())));
        }
        Ok(())
    }

    pub(super) fn reinforce(&mut self, group: Box<Group>) {
        let house = self.house_named(&group.house);
        let Some(house) = house.filter(|house| !self.world[*house].defeated) else {
            return;
        };
        if let Err(error) = self.place_group(&group) {
            self.warn(&self.causes.scenario.clone(), error);
        }
        match group.every {
            Some(every) => self.schedule(every, Task::Arrival(group)),
            None => self.world[house].awaited = self.world[house].awaited.saturating_sub(1),
        }
    }

    fn place_group(&mut self, group: &Group) -> Result<(), Error> {
        let (world, specs) = (&self.world, self.world.specs.clone());
        let number = specs.find_type(&group.type_id)?;
        let (spec, house) = (&specs.types[number], world.find_house_named(&group.house)?);
        let by_base = || world.spot_near(number, world.base(house), CELL);
        let centre = group.at.map_or_else(by_base, Point::from_cells);
        let stance = group.stance.or(group.hold_fire.then_some(Stance::Hold));
        let stance = stance.unwrap_or(Stance::Hunt);
        let jitter = world.state.jitter * i32::from(stance != Stance::Hold);
        let mut transports = world.named(&group.inside).into_iter().peekable();
        let mut docks = world.named(&group.docked).into_iter().cycle();
        let mut spawn = Spawn::member_of(group, stance);
        spawn.rank = spawn.rank.min(top_rank(self.rt.program(), &spec.id));
        for mut at in formation(group, spec, centre, world.terrain().map) {
            let world = &mut self.world;
            if spec.movement != Movement::Fixed {
                at = at + world.state.dice.offset(jitter);
                at = world.terrain().approach(spec.movement, at);
            }
            let is_full = |slot: &usize| !world.can_start_inside(*slot);
            while transports.next_if(is_full).is_some() {}
            spawn.at = Some(at.to_cells());
            spawn.inside = transports.peek().map(|slot| world[*slot].id);
            spawn.docked = docks.next().map(|slot| world[slot].id);
            self.spawn_unsettled(&spawn)?;
        }
        Ok(())
    }

    pub(super) fn give_order(&mut self, order: &OrderSpec) {
        let cause = &self.causes.scenario.clone();
        let name = [&order.enter, &order.dock, &order.attack, &order.target]
            .into_iter()
            .find(|it| it.is_some());
        let mut others = self
            .world
            .named(name.unwrap_or(&None))
            .into_iter()
            .peekable();
        for slot in self.world.named(&order.unit) {
            while others.next_if(|it| !self.world[*it].is_alive()).is_some() {}
            if self.world[slot].is_alive() {
                self.order_unit(slot, order, others.peek().copied(), cause);
                self.settle();
            }
        }
        let Some(house) = order.house.as_ref().and_then(|it| self.house_named(it)) else {
            return;
        };
        if order.cast.is_some() && order.unit.is_none() {
            self.order_to_cast(order, others.next(), |it, cast| {
                it.cast(house.into(), &cast, cause)
            });
        } else if let Some(type_id) = &order.build {
            self.enqueue(house, type_id, cause);
        } else if let Some(held) = order.hold_build {
            self.world[house].hold_build(Which::FirstNotByPlayer, held);
        } else if order.cancel_build {
            self.world[house].cancel_build(Which::FirstNotByPlayer);
        } else if order.fire_sale {
            self.fire_sale(house, cause);
        }
    }

    /// `target` is the oldest living unit of the name that it is aimed at. With none left, it is skipped.
    fn order_to_cast(
        &mut self,
        order: &OrderSpec,
        target: Option<usize>,
        give: impl FnOnce(&mut Self, CastOrder) -> Result<(), Error>,
    ) {
        if order.target.is_some() && target.is_none() {
            return;
        }
        let unit = target.map(|it| self.world[it].id);
        let target = order.at.map_or(unit.into(), |at| at.into_iter().collect());
        let name = order.cast.clone().unwrap_or_default();
        if let Err(reason) = give(self, CastOrder { name, target }) {
            let problem = format!(
                "the order `cast` at tick {} was ignored: {reason}",
                order.tick
            );
            self.warn(&self.causes.scenario.clone(), problem);
        }
    }

    /// Gives the command that a script would. `other` is the oldest living unit of the name in it.
    fn order_unit(&mut self, slot: usize, order: &OrderSpec, other: Option<usize>, cause: &Cause) {
        let place = |at: Option<[f64; 2]>| Some(at?.map(Value::from).to_vec());
        let oldest = |name: &Option<String>| {
            name.as_ref()
                .and(other)
                .map(|it| vec![self.world[it].id.into()])
        };
        let stance = order.stance.map(|it| vec![it.name().into()]);
        let commands = [
            (UnitVerb::MoveTo, place(order.move_to)),
            (UnitVerb::Enter, oldest(&order.enter)),
            (UnitVerb::Dock, oldest(&order.dock)),
            (UnitVerb::Attack, oldest(&order.attack)),
            (UnitVerb::Chronoshift, place(order.chronoshift)),
            (UnitVerb::SetStance, stance),
            (UnitVerb::Sell, order.sell.then(Vec::new)),
            (UnitVerb::Unload, order.unload.then(Vec::new)),
            (UnitVerb::LayMine, order.lay_mine.then(Vec::new)),
        ];
        if let Some((verb, args)) = commands.into_iter().find_map(|it| Some((it.0, it.1?))) {
            if let Err(reason) = self.command_unit(slot, verb, &args, None, cause) {
                let (verb, tick) = (verb.name(), order.tick);
                let problem = format!("the order `{verb}` at tick {tick} was ignored: {reason}");
                self.warn(cause, problem);
            }
        } else if order.cast.is_some() {
            self.order_to_cast(order, other, |it, cast| it.order_cast(slot, cast, cause));
        } else if let Some(status) = order.status.as_deref() {
            let id = self.world[slot].id;
            let args = [id.into(), status.into(), order.ticks.into()];
            if let Err(error) = self.rt.call(&self.world, "unit.add_status", &args) {
                self.warn(cause, error);
            }
        }
    }
}

/// The places of a group: rows and columns about a centre, moved and squeezed to fit the map.
fn formation(
    group: &Group,
    spec: &TypeSpec,
    centre: Point,
    map: Rect,
) -> impl Iterator<Item = Point> + use<> {
    let count = group.count as i64;
    let shape = group
        .area
        .map_or(1.0, |[width, height]| width.max(0.01) / height.max(0.01));
    let columns = (libm::ceil(libm::sqrt(count as f64 * shape)) as i64).clamp(1, count.max(1));
    let rows = (count + columns - 1) / columns;
    let spacing = i64::from(CELL.max(2 * spec.radius));
    let axis = |centre: i32, side: i32, places: i64, extent: Option<f64>| {
        let (gaps, side) = ((places - 1).max(0), i64::from(side));
        let extent = extent
            .filter(|_| gaps > 0)
            .map_or(gaps * spacing, |it| leptons(it).into());
        let extent = extent.min(side);
        let first = (i64::from(centre) - extent / 2).clamp(0, side - extent);
        move |place: i64| (first + extent * place / gaps.max(1)) as i32
    };
    let x = axis(centre.x, map.max.x, columns, group.area.map(|area| area[0]));
    let y = axis(centre.y, map.max.y, rows, group.area.map(|area| area[1]));
    (0..count).map(move |index| Point::new(x(index % columns), y(index / columns)))
}
