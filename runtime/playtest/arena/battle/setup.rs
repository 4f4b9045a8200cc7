//! Starting a battle: its map, its houses, and the scenario's groups and orders.

use brevet::{Diagnostic, Error, HouseId, Notice, Runtime, UnitId, Value};

use super::{Battle, Spawn};
use crate::arena::data::Movement;
use crate::arena::figures::{
    MAX_CELLS, MAX_CREDITS, MAX_FIELDS, MAX_HOUSES, MAX_WATERS, THOUSANDTHS, TICKS_PER_SECOND, cut,
};
use crate::arena::geometry::{CELL, Point, Rect, leptons};
use crate::arena::grid::only;
use crate::arena::record::Record;
use crate::arena::rules::{Rules, props_table, top_rank};
use crate::arena::scenario::{Group, HouseSpec, OrderSpec, Scenario};
use crate::arena::specs::TypeSpec;
use crate::arena::state::{Deed, Errand, House, OreField, Stance, State};
use crate::arena::terrain::Terrain;
use crate::arena::words::words;
use crate::arena::world::{Arena, Roster};

impl Battle {
    /// Sets a scenario up, and plays tick 0.
    pub fn start(rules: Rules, scenario: &Scenario, seed: u64, trace: bool) -> Result<Self, Error> {
        let warnings = scenario.check(&rules)?;
        let mut state = State::new(seed, Point::from_cells(scenario.size));
        state.scenario.clone_from(&scenario.name);
        state.last_tick = Some(cut(scenario.seconds * f64::from(TICKS_PER_SECOND)) as u64);
        state.short_game = scenario
            .short_game
            .unwrap_or(rules.data().economy.short_game);
        state.jitter = leptons(scenario.jitter);
        state.props = props_table(&scenario.props).into();
        let mut battle = Self::on(state, rules, trace);
        battle
            .records
            .extend(warnings.into_iter().map(|warning| Record {
                tick: 0,
                notice: Notice::Warning(warning),
                account: Vec::new(),
            }));
        for water in &scenario.water {
            battle
                .add_water(water.at, water.size)
                .map_err(Error::Usage)?;
        }
        for field in &scenario.field {
            battle
                .add_field(field.at, field.radius, field.ore)
                .map_err(Error::Usage)?;
        }
        let houses = scenario
            .house
            .iter()
            .map(|house| battle.found_house(&house.name));
        let houses = houses.collect::<Result<Vec<_>, _>>()?;
        for (house, spec) in houses.into_iter().zip(&scenario.house) {
            battle.furnish_house(house, spec)?;
        }
        for group in &scenario.unit {
            battle.expect(group)?;
        }
        battle.open_match();
        for order in &scenario.order {
            battle.schedule(order.tick, Deed::Order(Box::new(order.clone())));
        }
        battle.run_agenda();
        battle.call_time();
        battle.finish();
        Ok(battle)
    }

    /// A bare field for tests: nothing acts unless told to, and the battle never ends.
    pub fn empty(rules: Rules, trace: bool) -> Self {
        let mut state = State::new(1, Point::from_cells([MAX_CELLS; 2]));
        state.short_game = rules.data().economy.short_game;
        let mut battle = Self::on(state, rules, trace);
        battle.open_match();
        battle.finish();
        battle
    }

    fn on(state: State, rules: Rules, trace: bool) -> Self {
        let rt = Runtime::new(rules.program, state.seed);
        Self::new(rt, Arena::without_units(state, rules.specs), trace)
    }

    fn open_match(&mut self) {
        self.announce_houses(0);
        self.tell(
            words().events.match_started,
            &self.causes.scenario.clone(),
            &[],
        );
        self.settle();
    }

    fn announce_houses(&mut self, first: usize) {
        self.settle();
        for house in self.world.house_ids().skip(first) {
            self.tell(
                words().events.house_joined,
                &self.causes.scenario.clone(),
                &[house.into()],
            );
            self.settle();
        }
    }

    /// Adds a house, or changes the given keys of the one of that name. Unknown allies are added.
    pub fn add_house(&mut self, spec: &HouseSpec) -> Result<HouseId, Error> {
        let known = self.world.state.houses.len();
        let house = self.found_house(&spec.name)?;
        let furnished = self.furnish_house(house, spec);
        self.announce_houses(known);
        self.finish();
        furnished.map(|()| house)
    }

    fn found_house(&mut self, name: &str) -> Result<HouseId, Error> {
        if let Some(house) = self.house_named(name) {
            return Ok(house);
        }
        if self.world.state.houses.len() == MAX_HOUSES {
            return Err(Error::Usage(format!(
                "a battle has at most {MAX_HOUSES} houses"
            )));
        }
        let id = self.rt.add_house(name, None, brevet::Table::default());
        let house = House {
            name: name.to_owned(),
            allies: only(id),
            ..House::default()
        };
        self.world.state.houses.push(house);
        self.world.rosters.push(Roster::default());
        Ok(id)
    }

    fn furnish_house(&mut self, id: HouseId, spec: &HouseSpec) -> Result<(), Error> {
        let base = spec.at.map(|at| self.point_on_map(at)).transpose()?;
        for name in &spec.allies {
            let ally = self.found_house(name)?;
            self.world[id].allies |= only(ally);
            self.world[ally].allies |= only(id);
        }
        let house = &mut self.world[id];
        house.base = base.or(house.base);
        house.faction = spec
            .faction
            .as_deref()
            .map(str::to_lowercase)
            .or(house.faction.take());
        house.credits = spec
            .credits
            .unwrap_or(house.credits)
            .clamp(-MAX_CREDITS, MAX_CREDITS);
        house.computer = spec.computer.unwrap_or(house.computer);
        house.neutral = spec.neutral.unwrap_or(house.neutral);
        house
            .wishes
            .extend(spec.build.iter().map(|id| id.to_lowercase()));
        if let Some(props) = &spec.props {
            house.props.clone_from(props);
        }
        self.rt.add_house(
            &house.name,
            house.faction.as_deref(),
            props_table(&house.props),
        );
        Ok(())
    }

    pub(super) fn add_water(&mut self, at: [f64; 2], size: [f64; 2]) -> Result<(), String> {
        let state = &mut self.world.state;
        if state.water.len() == MAX_WATERS {
            return Err(format!(
                "a map has at most {MAX_WATERS} rectangles of water"
            ));
        }
        let (map, min) = (state.map(), Point::from_cells(at));
        let max = min + Point::from_cells(size.map(|side| side.max(0.0)));
        state.water.push(Rect {
            min: map.nearest(min),
            max: map.nearest(max),
        });
        self.world.terrain = Terrain::new(map, &state.water);
        Ok(())
    }

    pub(super) fn add_field(&mut self, at: [f64; 2], radius: f64, ore: i64) -> Result<(), String> {
        let state = &mut self.world.state;
        if state.fields.len() == MAX_FIELDS {
            return Err(format!("a map has at most {MAX_FIELDS} ore fields"));
        }
        let at = state.map().nearest(Point::from_cells(at));
        state.fields.push(OreField {
            at,
            radius: leptons(radius),
            ore: ore * THOUSANDTHS,
        });
        Ok(())
    }

    /// Places a group of the scenario, or books its later arrival.
    fn expect(&mut self, group: &Group) -> Result<(), Error> {
        if group.tick == 0 {
            self.place_group(group)
                .map_err(|error| Diagnostic::error(error.to_string()))?;
        }
        if let Some(wait) = Some(group.tick).filter(|tick| *tick > 0).or(group.every) {
            let house = self.house_called(&group.house)?;
            self.world[house].awaited += 1;
            self.schedule(wait, Deed::Arrival(Box::new(group.clone())));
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
            Some(every) => self.schedule(every, Deed::Arrival(group)),
            None => self.world[house].awaited = self.world[house].awaited.saturating_sub(1),
        }
    }

    fn place_group(&mut self, group: &Group) -> Result<(), Error> {
        let specs = self.world.specs.clone();
        let spec = &specs.types[self.type_called(&group.type_id)?];
        let base = self.world.base(self.house_called(&group.house)?);
        let centre = group
            .at
            .map_or_else(|| self.world.spot_near(spec, base, CELL), Point::from_cells);
        let stance = group.stance.unwrap_or(if group.hold_fire {
            Stance::Hold
        } else {
            Stance::Hunt
        });
        let (mut transports, docks) = (self.named(&group.inside), self.named(&group.docked));
        transports.reverse();
        let mut spawn = Spawn::member_of(group, stance);
        spawn.rank = spawn.rank.min(top_rank(self.rt.program(), &spec.id));
        for (index, mut at) in formation(group, spec, centre, self.world.terrain.map).enumerate() {
            if spec.movement != Movement::Fixed {
                let jitter = if stance == Stance::Hold {
                    0
                } else {
                    self.world.state.jitter
                };
                at = at + self.world.state.dice.offset(jitter);
                at = self.world.terrain.approach(spec.movement, at);
            }
            while transports
                .pop_if(|transport| !self.can_start_inside(*transport))
                .is_some()
            {}
            spawn.at = Some(at.to_cells());
            spawn.inside = transports.last().map(|slot| self.world[*slot].id);
            spawn.docked = docks
                .get(index % docks.len().max(1))
                .map(|slot| self.world[*slot].id);
            self.spawn_unsettled(&spawn)?;
        }
        Ok(())
    }

    /// The slots of the living units with this name, oldest first.
    fn named(&self, name: &Option<String>) -> Vec<usize> {
        let Some(name) = name.as_deref().map(str::to_lowercase) else {
            return Vec::new();
        };
        let is_it = |slot: &usize| {
            let unit = &self.world[*slot];
            unit.is_alive()
                && unit
                    .name
                    .as_ref()
                    .is_some_and(|own| own.to_lowercase() == name)
        };
        (0..self.world.state.units.len()).filter(is_it).collect()
    }

    pub(super) fn give_order(&mut self, order: &OrderSpec) {
        let cause = self.causes.scenario.clone();
        for slot in self.named(&order.unit) {
            if self.world[slot].is_alive() {
                match self.why_not_order(slot, order) {
                    Some(reason) => self.warn(&cause, reason),
                    None => self.order_unit(slot, order),
                }
                self.settle();
            }
        }
        let Some(house) = order
            .house
            .as_deref()
            .and_then(|name| self.house_named(name))
        else {
            return;
        };
        if let Some(type_id) = &order.build {
            self.enqueue(house, type_id, &cause);
        } else if let Some(held) = order.hold_build {
            self.hold_planned_build(house, held);
        } else if order.cancel_build {
            self.cancel_planned_build(house);
        } else if order.fire_sale {
            self.fire_sale(house, &cause);
        }
    }

    fn oldest_named(&self, name: &Option<String>) -> Option<UnitId> {
        self.named(name).first().map(|slot| self.world[*slot].id)
    }

    fn why_not_order(&self, slot: usize, order: &OrderSpec) -> Option<String> {
        let given = [
            ("move_to", order.move_to.map(|_| None)),
            ("enter", self.oldest_named(&order.enter).map(Some)),
            ("dock", self.oldest_named(&order.dock).map(Some)),
            ("attack", self.oldest_named(&order.attack).map(Some)),
            ("chronoshift", order.chronoshift.map(|_| None)),
            ("unload", order.unload.then_some(None)),
            ("lay_mine", order.lay_mine.then_some(None)),
        ];
        let (verb, other) = given.into_iter().find_map(|(verb, it)| Some((verb, it?)))?;
        let args = [self.world[slot].id.into(), other.into()];
        let reason = self.why_not_obey(&format!("unit.{verb}"), &args)?;
        Some(format!(
            "the order `{verb}` at tick {} was ignored: {reason}",
            order.tick
        ))
    }

    fn order_unit(&mut self, slot: usize, order: &OrderSpec) {
        let cause = &self.causes.scenario.clone();
        let oldest = |name| self.oldest_named(name);
        let errand = (order.move_to.map(Point::from_cells).map(Errand::Move))
            .or(oldest(&order.enter).map(Errand::Enter))
            .or(oldest(&order.dock).map(Errand::Dock));
        if let Some(errand) = errand {
            self.order_errand(slot, errand, cause);
        } else if let Some(target) = oldest(&order.attack) {
            self.order_attack(slot, target, cause);
        } else if let Some(to) = order.chronoshift {
            self.chronoshift(slot, Point::from_cells(to), cause);
        } else if let Some(stance) = order.stance {
            self.set_stance(slot, stance, cause);
        } else if let Some(status) = &order.status {
            let args = [
                self.world[slot].id.into(),
                Value::from(status.as_str()),
                order.ticks.into(),
            ];
            if let Err(error) = self.rt.call(&self.world, "unit.add_status", &args) {
                self.warn(cause, error);
            }
        } else if order.sell {
            self.sell(slot, cause);
        } else if order.unload {
            self.unload(slot, cause);
        } else if order.lay_mine {
            self.lay_mine(slot, None, cause);
        }
    }
}

/// The places of a group: rows and columns about a centre, moved and squeezed to fit the map.
fn formation(
    group: &Group,
    spec: &TypeSpec,
    centre: Point,
    map: Rect,
) -> impl Iterator<Item = Point> {
    let count = group.count as i64;
    let shape = group
        .area
        .map_or(1.0, |[width, height]| width.max(0.01) / height.max(0.01));
    let columns = ((count as f64 * shape).sqrt().ceil() as i64).clamp(1, count.max(1));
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
