//! What a shot takes along of its shooter's bonuses, so that they act on its hits whatever becomes
//! of the shooter meanwhile.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Runtime;
use crate::core::binding::Actor;
use crate::core::program::{Home, Params, Shared};
use crate::core::state::{Cause, Owner, View, World};
use crate::core::stored::{Size, Stored};
use crate::core::value::Links;
use crate::core::vocabulary::EventId;
use crate::packs::value::{Table, UnitId, Value};

/// The bonuses with which a unit would have heard an event at one moment, as plain data.
///
/// Make it with [`Runtime::carry`], keep it on the projectile, and save it with that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Carried(Vec<Bonus>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Bonus {
    name: Arc<str>,
    params: Table,
    state: Stored,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    links: Links,
}

/// A carried bonus, ready to run.
pub(super) struct CarriedBonus<'a> {
    pub definition: usize,
    params: Shared<Params>,
    bonus: &'a Bonus,
    draws: u64,
}

impl CarriedBonus<'_> {
    /// While the unit still holds the bonus, its state and its luck are those of `held`.
    pub fn actor<'a>(&'a self, held: Option<Actor<'a>>) -> Actor<'a> {
        let carried = Actor {
            definition: self.definition,
            params: &self.params,
            state: &self.bonus.state,
            links: &self.bonus.links,
            draws: &self.draws,
        };
        held.map_or(carried, |held| Actor {
            params: &self.params,
            ..held
        })
    }
}

impl Runtime {
    /// Notes the bonuses of `unit` that have a handler for `event` with it as the actor.
    /// Call it as a shot leaves, for the event of its hit.
    pub fn carry(&self, unit: UnitId, event: EventId) -> Carried {
        let program = &self.view.program;
        let handlers = &program.events[event.0].handlers;
        let held = self.view.instances(unit).iter();
        let carried = held.filter_map(|instance| {
            let definition = &program.definitions[instance.definition];
            let mut own = handlers
                .iter()
                .flat_map(|phase| &phase[instance.definition]);
            own.any(|index| definition.event_handlers[*index as usize].role == Some(0))
                .then(|| Bonus {
                    name: definition.name.clone(),
                    params: instance.params.values.clone(),
                    state: instance.state.clone(),
                    links: instance.links.clone(),
                })
        });
        Carried(carried.collect())
    }

    /// Like [`before`](Self::before), but the actor's bonuses are the `carried` ones, with the params
    /// that they had then. The actor may have lost them since, or died.
    #[must_use = "a cancelled action must not happen"]
    pub fn before_carried(
        &mut self,
        world: &dyn World,
        event: EventId,
        cause: &Cause,
        fields: &mut [Value],
        carried: &Carried,
    ) -> bool {
        self.reports.amendments.clear();
        carried.is_empty() && !self.is_heard_before(event)
            || self.run_before(world, event, cause, fields, Some(carried))
    }

    /// Like [`emit`](Self::emit), with the actor's bonuses as for [`before_carried`](Self::before_carried).
    pub fn emit_carried(
        &mut self,
        world: &dyn World,
        event: EventId,
        cause: &Cause,
        fields: &[Value],
        carried: &Carried,
    ) {
        self.emit_with(world, event, cause, fields, Some(carried));
    }
}

impl Carried {
    /// How many values it holds, where 16 bytes of a string count as one more. A pack decides
    /// that, so a host should limit the sum over its projectiles. Every peer counts the same.
    pub fn size(&self) -> usize {
        let size = |it: &Bonus| it.state.size() + Size::of_table(&it.params);
        self.0.iter().map(|it| size(it).values as usize).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those of its bonuses that the program has, for an event of this actor and subject.
    pub(super) fn carried_bonuses(
        &self,
        view: &View,
        actor: UnitId,
        subject: Option<UnitId>,
    ) -> Vec<CarriedBonus<'_>> {
        let carried_bonuses = self.0.iter().filter_map(|bonus| {
            let index = view
                .program
                .definition_for_stored(&bonus.name, Home::Unit)?;
            let definition = &view.program.definitions[index];
            let held = view.instance(Owner::new(actor, index)).map(|it| &it.params);
            let merge =
                || Shared::new(definition.merge([&definition.fitting(&bonus.params)].into_iter()));
            let is_sound = bonus.state.is_table();
            is_sound.then(|| CarriedBonus {
                definition: index,
                params: held
                    .filter(|it| it.values == bonus.params)
                    .map_or_else(merge, Shared::clone),
                bonus,
                // Nothing counts the draws of a bonus that is gone, so each victim has a stream.
                draws: u64::from(subject.map_or(0, |it| it.0)) << 32,
            })
        });
        carried_bonuses.collect()
    }
}
