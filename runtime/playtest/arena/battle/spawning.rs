//! How units come into a battle, and how one takes another type or owner.

use std::num::NonZeroU32;

use brevet::tools::Replacement;
use brevet::{Cause, Error, HouseId, UnitId};
use serde::{Deserialize, Serialize};

use super::Battle;
use crate::arena::figures::{MAX_FIGURE, MAX_UNITS, THOUSANDTHS};
use crate::arena::geometry::{CELL, Point};
use crate::arena::queries::{Verdict, check_room, require};
use crate::arena::rules::top_rank;
use crate::arena::scenario::{Group, Stance};
use crate::arena::work::{LOOK, MAKE};
use crate::arena::world::Morph;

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
    pub facing: Option<i32>,
    pub hold_fire: bool,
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
            facing: group.facing,
            ..Self::default()
        }
    }
}

fn check_range(key: &str, figure: Option<i64>, least: i64, most: i64) -> Verdict {
    let figure = figure.unwrap_or(least);
    let reason = format_args!("`{key}` cannot be {figure}: it must be from {least} to {most}");
    require((least..=most).contains(&figure), reason)
}

impl Battle {
    /// Adds a unit, or refuses and changes nothing.
    pub fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        let unit = self.spawn_unsettled(spawn)?;
        self.finish();
        Ok(unit)
    }

    pub(super) fn spawn_unsettled(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        check_range("hp", spawn.hp, 1, MAX_FIGURE)?;
        check_range("xp", spawn.xp, 0, MAX_FIGURE)?;
        check_range("ammo", spawn.ammo, 0, MAX_FIGURE)?;
        check_range("load", Some(spawn.load), 0, MAX_FIGURE)?;
        let (world, cause) = (&self.world, &self.causes.scenario.clone());
        let spec = world.specs.find_type(&spawn.type_id)?;
        let house = world.find_house_named(&spawn.house)?;
        self.check_rank(&world.specs.types[spec].id, spawn.rank)?;
        let transport = spawn.inside.map(|it| world.find_unit(it)).transpose()?;
        if let Some(host) = transport {
            let reason = format_args!("the `{}` has no free seat", world[host].type_id);
            require(world.can_start_inside(host), reason)?;
        }
        let dock = spawn.docked.map(|it| world.find_unit(it)).transpose()?;
        if let Some(host) = dock.map(|dock| world.spec(dock)) {
            let reason = format_args!("a unit docks at a structure, which a `{}` is not", host.id);
            require(host.is_structure(), reason)?;
        }
        let at = match (transport.or(dock), spawn.at) {
            (Some(host), _) => world.position(host),
            (None, Some(at)) => world.find_point(at)?,
            (None, None) => world.spot_near(spec, world.base(house), CELL),
        };
        let slot = self.create(spec, house, at, spawn.rank, cause)?;
        self.equip(slot, spawn);
        match (transport, dock) {
            (Some(transport), _) => self.board(slot, transport, false, cause),
            (None, Some(dock)) => self.dock(slot, dock, cause),
            (None, None) => {}
        }
        let id = self.world[slot].id;
        if let Some(xp) = spawn.xp {
            self.rt.add_xp(&self.world, id, xp, cause);
        }
        Ok(id)
    }

    pub(super) fn check_rank(&self, type_id: &str, rank: u32) -> Verdict {
        let top = top_rank(self.rt.program(), type_id);
        check_range("rank", Some(rank.into()), 0, top.into())
    }

    fn equip(&mut self, slot: usize, spawn: &Spawn) {
        if let (Some(full), Some(ammo)) = (self.world.spec(slot).data.ammo, spawn.ammo) {
            self.world.add_ammo(slot, (ammo - full) * THOUSANDTHS);
        }
        let capacity = self.get(slot).capacity();
        let unit = &mut self.world[slot];
        unit.name = spawn.name.as_deref().map(Into::into);
        unit.hp = spawn.hp.map_or(unit.hp, |hp| hp.min(unit.hp));
        unit.load = spawn.load.min(capacity) * THOUSANDTHS;
        unit.motion.facing = spawn
            .facing
            .map(|it| Point::from_degrees(it.into()))
            .unwrap_or_default();
        if let Some(stance) = spawn.stance.or(spawn.hold_fire.then_some(Stance::Hold)) {
            unit.intent.stance = stance;
        }
    }

    /// Puts an unhurt unit on the map. Scripts hear of it when the battle next settles.
    fn create(
        &mut self,
        spec: usize,
        house: HouseId,
        at: Point,
        rank: u32,
        cause: &Cause,
    ) -> Result<usize, Error> {
        check_room(self.world.living(), MAX_UNITS, "units")?;
        let type_id = &self.world.specs.types[spec].id;
        self.world.work.add(1, MAKE);
        let id = self.rt.spawn(type_id, house, rank, cause)?;
        let slot = self.world.add_unit(id, spec, house, at, self.tick());
        self.world[slot].tallied_rank = self.rt.rank(id);
        self.world[slot].hp = self.get(slot).max_hp();
        self.unsettled = true;
        Ok(slot)
    }

    /// The same for the battle's own ends, where a refusal is only a warning.
    pub(super) fn create_or_warn(
        &mut self,
        spec: usize,
        house: HouseId,
        at: Point,
        cause: &Cause,
    ) -> Option<usize> {
        let created = self.create(spec, house, at, 0, cause);
        created.map_err(|error| self.warn(cause, error)).ok()
    }

    /// A free spot near a point, or the nearest ground once this tick has had its fill of searches.
    pub(super) fn find_spot(&mut self, spec: usize, near: Point, margin: i32) -> Point {
        let found = self.search(|it| it.world.spot_near(spec, near, margin));
        let movement = self.world.specs.types[spec].movement;
        found.map_or_else(|| self.world.approach(movement, near), |(spot, _)| spot)
    }

    /// Turns a unit into another type, at the same fraction of its health.
    pub(super) fn replace(&mut self, slot: usize, spec: usize, cause: &Cause) {
        self.tally_ranks(slot);
        if cause.is_promotion() {
            self.world.tally(slot).promotions += 1;
        }
        let (id, type_id) = (self.world[slot].id, self.world.specs.types[spec].id.clone());
        let (mut hp, mut max_hp) = (self.get(slot).hp(), self.get(slot).max_hp());
        let earlier = self.world[slot].morph.take();
        if let Some(earlier) = earlier.filter(|it| cause.is_morph() && i64::from(it.became) == hp) {
            max_hp = i64::from(earlier.max_hp.get()).min(MAX_FIGURE);
            hp = i64::from(earlier.hp).min(max_hp);
        }
        self.world.work.add(1, MAKE);
        self.world.change_type(slot, spec);
        if !cause.is_morph() {
            self.world.tally_replacement(slot);
            let change =
                Replacement::new(id, self.rt.rank(id), type_id.clone(), cause.is_promotion());
            self.journal.note_replacement(change);
        }
        // Handlers run inside `replace`, so they need a figure before the new bonuses are known.
        let rescale = |battle: &mut Self| {
            battle.world[slot].hp = (hp * battle.get(slot).max_hp() / max_hp).max(1);
        };
        rescale(self);
        if let Err(error) = self.rt.replace(&self.world, id, &type_id, cause) {
            self.warn(cause, error);
        }
        rescale(self);
        let max_hp = NonZeroU32::new(max_hp as u32).filter(|_| cause.is_morph());
        let (hp, became) = (hp as u32, self.world[slot].hp as u32);
        self.world[slot].morph = max_hp.map(|max_hp| Morph { hp, max_hp, became });
        self.unsettled = true;
    }

    /// Gives a unit to another house. It drops its order, and its new friends leave it alone.
    pub(super) fn set_house(&mut self, slot: usize, house: HouseId, cause: &Cause) {
        if self.world[slot].house == house || self.world[house].defeated {
            return;
        }
        self.world[slot].was_given = true;
        let id = self.world[slot].id;
        self.tally_ranks(slot);
        self.world.change_house(slot, house);
        if let Err(error) = self.rt.set_house(&self.world, id, house, cause) {
            self.warn(cause, error);
        }
        self.stop(slot, cause);
        self.undock(slot);
        self.world.work.add(self.world.living(), LOOK);
        for other in 0..self.world.units().len() {
            let unit = &self.world[other];
            if unit.intent.target == Some(id)
                && unit.is_alive()
                && self.world.are_allied(unit.house, house)
            {
                self.lose_target(other);
            }
        }
    }

    /// Those of the last tick, in order. They are kept even while the battle is not tracing.
    pub fn replacements(&self) -> &[Replacement] {
        self.journal.replacements()
    }

    #[inline]
    pub(super) fn tally_ranks(&mut self, slot: usize) {
        let rank = self.rt.rank(self.world[slot].id);
        self.world.tally_ranks(slot, rank, self.tick());
    }
}
