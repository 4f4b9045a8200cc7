//! A unit's way through a match: spawned, perhaps replaced, dying, buried, forgotten.

use std::collections::BTreeSet;

use super::Runtime;
use super::experience::xp_at;
use super::view::{Attached, Grave, Unit};
use crate::core::host::{Cause, World};
use crate::core::value::{HouseId, UnitId, Value};
use crate::core::vocabulary::{EventId, usage};
use crate::packs::error::Error;

/// Ticks between two looks for graves to forget.
const SWEEP_PERIOD: u64 = 256;
/// How long a host may go on naming a dead unit, as the shooter of a shot in flight, say.
const SECONDS_REMEMBERED: u64 = 120;

impl Runtime {
    /// Registers a new unit of the host's, with the bonuses and XP of that `rank`.
    ///
    /// Its stats are ready at once. Scripts hear of it at the next call that lends the world, by
    /// which time the host must answer for it.
    ///
    /// # Errors
    /// [`Error::Usage`] if the type or the house is unknown.
    pub fn spawn(
        &mut self,
        type_id: &str,
        house: HouseId,
        rank: u32,
        cause: &Cause,
    ) -> Result<UnitId, Error> {
        let type_index = self.view.program.types.find(type_id).map_err(usage)?;
        let id = self
            .view
            .last_unit
            .checked_add(1)
            .map(UnitId)
            .ok_or_else(|| Error::Usage("unit ids have run out".into()))?;
        let xp = xp_at(&self.view.program.thresholds[type_index], rank);
        self.insert_unit(id, type_index, house, rank, xp)?;
        self.view.last_unit = id.0;
        for (definition, params) in self.wanted(Some(id)) {
            self.add_instance(Some(id), definition, params);
        }
        self.view
            .owners(Some(id))
            .into_iter()
            .for_each(|owner| self.find_steps(owner));
        self.total_up(Some(id));
        self.arrivals.push_back((Some(id), cause.clone()));
        Ok(id)
    }

    pub(super) fn insert_unit(
        &mut self,
        id: UnitId,
        type_index: usize,
        house: HouseId,
        rank: u32,
        xp: i64,
    ) -> Result<(), Error> {
        let members = self.view.members.get_mut(house.0 as usize);
        members
            .ok_or_else(|| Error::Usage(format!("there is no house {}", house.0)))?
            .insert(id);
        let (held, attachments, totals) = Default::default();
        self.view.units.insert(
            id,
            Unit {
                type_index,
                house,
                alive: true,
                rank,
                xp,
                held,
                attachments,
                flags: 0,
                totals,
            },
        );
        Ok(())
    }

    /// Lets scripts hear of the units and rules that have arrived since the world was last lent.
    #[inline]
    pub(super) fn welcome(&mut self, world: &dyn World) {
        if !self.arrivals.is_empty() {
            self.welcome_all(world);
        }
    }

    fn welcome_all(&mut self, world: &dyn World) {
        for (unit, cause) in std::mem::take(&mut self.arrivals) {
            self.view
                .owners(unit)
                .into_iter()
                .for_each(|owner| self.start(world, owner, &cause));
            if let Some(unit) = unit {
                self.emit(world, EventId::UNIT_CREATED, &cause, &[Value::Unit(unit)]);
            }
        }
    }

    /// Turns a unit into another type: XP and rank start afresh, grants are matched again, and
    /// `unit_replaced` is raised. Call it once the host answers for the new type.
    ///
    /// # Errors
    /// [`Error::Usage`] if the type is unknown.
    pub fn replace(
        &mut self,
        world: &dyn World,
        unit: UnitId,
        type_id: &str,
        cause: &Cause,
    ) -> Result<(), Error> {
        self.welcome(world);
        let program = self.compiled();
        let type_index = program.types.find(type_id).map_err(usage)?;
        let Some(state) = self.view.units.get_mut(&unit).filter(|it| it.alive) else {
            return Ok(());
        };
        let old_type = program
            .types
            .value(std::mem::replace(&mut state.type_index, type_index));
        (state.xp, state.rank) = (0, 0);
        self.regrant(world, Some(unit), cause);
        self.changed.insert(unit);
        self.emit(
            world,
            EventId::UNIT_REPLACED,
            cause,
            &[unit.into(), old_type, cause.is_promotion().into()],
        );
        Ok(())
    }

    /// Ends a unit, however it goes: killed, sold or removed. From now it is not `alive` and commands
    /// to it are dropped, so call this before emitting the hit that killed it.
    ///
    /// Its bonuses go on hearing events, and the host must go on answering for it, until
    /// [`next_command`](Self::next_command) next gives `None`.
    pub fn despawn(&mut self, unit: UnitId) {
        if let Some(state) = self.view.units.get_mut(&unit).filter(|it| it.alive) {
            state.alive = false;
            self.view.members[state.house.0 as usize].remove(&unit);
            self.changed.remove(&unit);
            self.dying.push(unit);
        }
    }

    /// Ends all that belonged to the dying, and leaves a grave for each so that handles stay safe.
    pub(super) fn bury(&mut self, world: &dyn World) {
        let (program, cause) = (self.compiled(), Cause::new("death"));
        for id in std::mem::take(&mut self.dying) {
            let Some(standing) = self.view.standing(id) else {
                continue;
            };
            let kept = program
                .words
                .members
                .iter()
                .filter(|member| member.entry.kept);
            let kept = kept
                .map(|it| {
                    (
                        it.entry.member(),
                        self.view.host_field(world, it, standing, &[id.into()]),
                    )
                })
                .collect();
            self.edit_attachments(id, Vec::clear);
            self.view
                .owners(Some(id))
                .into_iter()
                .for_each(|owner| self.remove_instance(owner, &cause));
            let Some(unit) = self.view.units.remove(&id) else {
                continue;
            };
            let type_id = program.types.ids[unit.type_index].clone();
            self.view.graves.insert(
                id,
                Grave {
                    type_id,
                    house: unit.house,
                    rank: unit.rank,
                    xp: unit.xp,
                    died: self.view.tick,
                    kept,
                },
            );
        }
    }

    /// Now and then, forgets the long dead whom no script still holds.
    pub(super) fn sweep_graves(&mut self) {
        let (view, now) = (&self.view, self.view.tick);
        if !now.is_multiple_of(SWEEP_PERIOD) {
            return;
        }
        let remembered =
            SECONDS_REMEMBERED * u64::from(view.program.words.vocabulary.ticks_per_second);
        let old = view
            .graves
            .iter()
            .filter(|(_, grave)| grave.died.saturating_add(remembered) <= now);
        let mut forgotten: BTreeSet<_> = old.map(|(id, _)| *id).collect();
        if forgotten.is_empty() {
            return;
        }
        let mut spare = |value: &Value| {
            if let Value::Unit(id) = value {
                forgotten.remove(id);
            }
        };
        for instance in view
            .units
            .values()
            .flat_map(|unit| &unit.held)
            .chain(&view.rules)
        {
            instance.state.walk(&mut spare);
            instance
                .timers
                .iter()
                .for_each(|timer| timer.value.walk(&mut spare));
        }
        for attachment in view.units.values().flat_map(|unit| &unit.attachments) {
            if let Attached::Bonus(_, with) = &attachment.what {
                with.iter().for_each(|(_, value)| value.walk(&mut spare));
            }
        }
        for id in forgotten {
            self.view.graves.remove(&id);
            self.scratch.handles.forget_unit(id);
        }
    }
}
