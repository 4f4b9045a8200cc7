//! How units come into a battle, and how one turns into another type.

use std::sync::Arc;

use brevet::{Cause, Diagnostic, Error, HouseId, UnitId};
use serde::{Deserialize, Serialize};

use super::Battle;
use crate::arena::figures::{MAX_FIGURE, MAX_UNITS, THOUSANDTHS};
use crate::arena::geometry::{CELL, Point};
use crate::arena::rules::top_rank;
use crate::arena::scenario::Group;
use crate::arena::state::{Arms, Legs, Mind, Stance, Tally, Unit};

/// New units first look about within this many ticks, so that they do not all act as one.
const WAKING_TICKS: u32 = 8;

/// A unit to add to a battle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spawn {
    #[serde(rename = "type")]
    pub type_id: String,
    /// The name of a house that is in the battle.
    pub house: String,
    /// Near the house's base if not given.
    pub at: Option<[f64; 2]>,
    pub name: Option<String>,
    pub rank: u32,
    /// An award that it gets on arrival.
    pub xp: Option<i64>,
    pub hp: Option<i64>,
    pub ammo: Option<i64>,
    pub load: i64,
    pub inside: Option<UnitId>,
    pub docked: Option<UnitId>,
    pub stance: Option<Stance>,
    pub hold_fire: bool,
}

/// A unit's turning into another type.
pub struct Replacement {
    pub unit: UnitId,
    /// The rank that it had until then.
    pub rank: u32,
    pub new_type: Arc<str>,
    pub is_promotion: bool,
}

impl Spawn {
    /// One of a scenario's group, as yet with no place.
    pub(super) fn member_of(group: &Group, stance: Stance) -> Self {
        Self {
            type_id: group.type_id.clone(),
            house: group.house.clone(),
            name: group.name.clone(),
            rank: group.rank,
            xp: group.xp,
            hp: group.hp,
            ammo: group.ammo,
            load: group.load,
            stance: Some(stance),
            ..Self::default()
        }
    }

    fn check_figures(&self) -> Result<(), Error> {
        let figures = [
            ("hp", self.hp, 1),
            ("xp", self.xp, 0),
            ("ammo", self.ammo, 0),
        ];
        for (key, figure, least) in figures.into_iter().chain([("load", Some(self.load), 0)]) {
            if let Some(figure) = figure.filter(|figure| !(least..=MAX_FIGURE).contains(figure)) {
                let range = format!("from {least} to {MAX_FIGURE}");
                return Err(Error::Usage(format!(
                    "`{key}` cannot be {figure}: it must be {range}"
                )));
            }
        }
        Ok(())
    }
}

impl Battle {
    /// Adds a unit, or refuses and changes nothing.
    pub fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        let unit = self.spawn_unsettled(spawn)?;
        self.finish();
        Ok(unit)
    }

    pub(super) fn spawn_unsettled(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        spawn.check_figures()?;
        let (number, house) = (
            self.type_called(&spawn.type_id)?,
            self.house_called(&spawn.house)?,
        );
        self.check_rank(number, spawn.rank)?;
        let transport = spawn.inside.map(|unit| self.living(unit)).transpose()?;
        if let Some(full) = transport.filter(|transport| !self.can_start_inside(*transport)) {
            return Err(Error::Usage(format!(
                "the `{}` has no free seat",
                self.world[full].type_id
            )));
        }
        let dock = spawn.docked.map(|unit| self.living(unit)).transpose()?;
        if let Some(other) = dock
            .map(|dock| self.world.spec(dock))
            .filter(|it| !it.is_structure())
        {
            return Err(Error::Usage(format!(
                "a unit docks at a structure, which a `{}` is not",
                other.id
            )));
        }
        let at = match (transport.or(dock), spawn.at) {
            (Some(host), _) => self.world.position(host),
            (None, Some(at)) => self.point_on_map(at)?,
            (None, None) => self.world.spot_near(
                &self.world.specs.types[number],
                self.world.base(house),
                CELL,
            ),
        };
        let slot = self.create(number, house, at, spawn.rank, &self.causes.scenario.clone())?;
        self.equip(slot, spawn);
        match (transport, dock) {
            (Some(transport), _) => self.stow(slot, transport, &self.causes.scenario.clone()),
            (None, Some(dock)) => self.dock(slot, dock, &self.causes.scenario.clone()),
            (None, None) => {}
        }
        let id = self.world[slot].id;
        if let Some(xp) = spawn.xp {
            self.rt.add_xp(&self.world, id, xp, &self.causes.scenario);
        }
        Ok(id)
    }

    pub(super) fn check_rank(&self, spec: usize, rank: u32) -> Result<(), Error> {
        match top_rank(self.rt.program(), &self.world.specs.types[spec].id) {
            top if rank > top => Err(Error::Usage(format!(
                "`rank` cannot be {rank}: it must be from 0 to {top}"
            ))),
            _ => Ok(()),
        }
    }

    fn equip(&mut self, slot: usize, spawn: &Spawn) {
        let (full, capacity) = (
            self.world.spec(slot).data.ammo,
            self.world.capacity(&self.rt, slot),
        );
        let unit = &mut self.world[slot];
        unit.name = spawn.name.as_deref().map(Into::into);
        unit.hp = spawn.hp.map_or(unit.hp, |hp| hp.min(unit.hp));
        unit.load = spawn.load.min(capacity) * THOUSANDTHS;
        if let (Some(full), Some(ammo)) = (full, spawn.ammo) {
            unit.arms.spent = (full - ammo).max(0) * THOUSANDTHS;
        }
        if let Some(stance) = spawn.stance.or(spawn.hold_fire.then_some(Stance::Hold)) {
            unit.mind.stance = stance;
        }
    }

    /// Puts an unhurt unit on the map. Scripts hear of it when the battle next settles.
    pub(super) fn create(
        &mut self,
        spec: usize,
        house: HouseId,
        at: Point,
        rank: u32,
        cause: &Cause,
    ) -> Result<usize, Error> {
        if self.world.living() >= MAX_UNITS {
            return Err(Error::Usage(format!(
                "a battle holds at most {MAX_UNITS} units"
            )));
        }
        let type_id = self.world.specs.types[spec].id.clone();
        let id = self.rt.spawn(&type_id, house, rank, cause)?;
        let at = self.world.terrain.map.nearest(at);
        let stance = if self.last_tick().is_some() {
            Stance::Hunt
        } else {
            Stance::Wait
        };
        let plan_at = self.tick() + 1 + u64::from(self.world.state.dice.roll(WAKING_TICKS));
        let slot = self.world.admit(Unit {
            id,
            type_id,
            spec,
            house,
            name: None,
            born: self.tick(),
            tallied_rank: self.rt.rank(id),
            hp: 1,
            at,
            mind: Mind {
                stance,
                plan_at,
                ..Mind::default()
            },
            legs: Legs::default(),
            arms: Arms::default(),
            transport: None,
            passengers: Vec::new(),
            dock: None,
            load: 0,
            shifted: None,
            being_sold: false,
        });
        self.world[slot].hp = self.world.max_hp(&self.rt, slot);
        self.cap_hit_points(slot);
        self.world[house].base.get_or_insert(at);
        self.tally(slot).fielded += 1;
        self.stirred = true;
        Ok(slot)
    }

    /// The same for the battle's own ends, where a refusal is only a warning.
    pub(super) fn muster(
        &mut self,
        spec: usize,
        house: HouseId,
        at: Point,
        cause: &Cause,
    ) -> Option<usize> {
        self.create(spec, house, at, 0, cause)
            .map_err(|error| self.warn(cause, error))
            .ok()
    }

    /// Turns a unit into another type, at the same fraction of its health.
    pub(super) fn replace(&mut self, slot: usize, spec: usize, cause: &Cause) {
        self.tally_ranks(slot);
        if cause.is_promotion() {
            self.tally(slot).promotions += 1;
        }
        self.replacements.push(Replacement {
            unit: self.world[slot].id,
            rank: self.rt.rank(self.world[slot].id),
            new_type: self.world.specs.types[spec].id.clone(),
            is_promotion: cause.is_promotion(),
        });
        let (hp, max_hp) = (self.hit_points(slot), self.world.max_hp(&self.rt, slot));
        let (id, type_id) = (self.world[slot].id, self.world.specs.types[spec].id.clone());
        self.world.strike_off(slot);
        let unit = &mut self.world[slot];
        (unit.spec, unit.type_id, unit.tallied_rank) = (spec, type_id.clone(), 0);
        self.world.enrol(slot);
        let tally = self.tally(slot);
        (tally.fielded, tally.replacements) = (tally.fielded + 1, tally.replacements + 1);
        // Handlers run inside `replace`, so they need a figure before the new bonuses are known.
        let rescale = |battle: &mut Self| {
            battle.world[slot].hp = (hp * battle.world.max_hp(&battle.rt, slot) / max_hp).max(1);
        };
        rescale(self);
        if let Err(error) = self.rt.replace(&self.world, id, &type_id, cause) {
            self.warn(cause, error);
        }
        rescale(self);
        self.stirred = true;
    }

    /// Those of the last tick, in order. They are kept even while the battle is not tracing.
    pub fn replacements(&self) -> &[Replacement] {
        &self.replacements
    }

    pub(super) fn tally(&mut self, slot: usize) -> &mut Tally {
        let (house, type_id) = (self.world[slot].house, self.world[slot].type_id.clone());
        self.world[house].tallies.entry(type_id).or_default()
    }

    /// Counts the ranks that a unit has earned since it was last looked at.
    pub(super) fn tally_ranks(&mut self, slot: usize) {
        let unit = &self.world[slot];
        let (tallied, rank) = (unit.tallied_rank as usize, self.rt.rank(unit.id));
        if rank as usize <= tallied {
            return;
        }
        let age = self.tick().saturating_sub(unit.born);
        self.world[slot].tallied_rank = rank;
        let tally = self.tally(slot);
        tally
            .reached
            .resize(tally.reached.len().max(rank as usize), Default::default());
        for reached in &mut tally.reached[tallied..rank as usize] {
            tally.promotions += 1;
            reached.units += 1;
            reached.ticks = reached.ticks.saturating_add(age);
        }
    }

    pub(super) fn type_called(&self, id: &str) -> Result<usize, Error> {
        let specs = &self.world.specs;
        specs.type_number(&id.to_lowercase()).ok_or_else(|| {
            Error::Usage(Diagnostic::unknown("unit type", id, specs.data.units.keys()).to_string())
        })
    }

    pub(super) fn house_called(&self, name: &str) -> Result<HouseId, Error> {
        self.house_named(name).ok_or_else(|| {
            let names = self.world.state.houses.iter().map(|house| &house.name);
            Error::Usage(Diagnostic::unknown("house", name, names).to_string())
        })
    }

    pub(super) fn living(&self, unit: UnitId) -> Result<usize, Error> {
        let slot = self.world.alive(unit);
        slot.ok_or_else(|| Error::Usage(format!("there is no living unit {}", unit.0)))
    }

    pub(super) fn point_on_map(&self, [x, y]: [f64; 2]) -> Result<Point, Error> {
        let point = Point::from_cells([x, y]);
        if x.is_finite() && y.is_finite() && self.world.terrain.map.contains(point) {
            return Ok(point);
        }
        let [width, height] = self.world.state.size.to_cells();
        Err(Error::Usage(format!(
            "[{x}, {y}] is off the map, whose size is [{width}, {height}]"
        )))
    }
}
