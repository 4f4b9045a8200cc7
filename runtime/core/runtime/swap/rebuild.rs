//! Builds a runtime from stored state, dropping what its program has no name for.

use std::collections::{BTreeMap, BTreeSet};

use super::super::Runtime;
use crate::core::program::{Compiled, LARGEST, Program, Shared};
use crate::core::state::snapshot::{State, StoredAttachment, StoredBelongings, StoredInstance};
use crate::core::state::{Attached, Attachment, Casting, Holder, Owner};
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::{HouseId, Key, Value};

fn damaged(what: &str) -> Error {
    Error::Save(format!("the stored state is damaged: {what}"))
}

impl Runtime {
    /// `forgive` clears the strikes, as a change of scripts does. It also gives the instances that
    /// belong aside, which it holds for now, so that they are migrated with the rest.
    pub(super) fn from_stored(
        program: Program,
        mut state: State,
        forgive: bool,
    ) -> Result<(Self, Vec<Owner>), Error> {
        check_types(&program.0, &state)?;
        let mut runtime = Self::empty(program, state.seed);
        let program = runtime.compiled();
        let is_homeless = |house: HouseId| house.0 as usize >= state.houses.len();
        if state.tick as f64 > LARGEST || state.graves.iter().any(|it| is_homeless(it.1.house)) {
            return Err(damaged("its tick or a house is out of range"));
        }
        runtime.view.restore_roster(&mut state);
        for (name, strikes) in state.strikes.iter().filter(|_| !forgive) {
            if let Some(index) = program.by_name.get(&**name) {
                runtime.budget.restore_strikes(*index, *strikes);
            }
        }
        let mut aside = Vec::new();
        runtime.restore_instances(Holder::Match, state.rules, &mut aside);
        for (house, own) in state.of_houses {
            runtime
                .view
                .house(house)
                .ok_or_else(|| damaged("a house is out of range"))?;
            runtime.restore_belongings(house.into(), own, &mut aside);
        }
        for unit in state.units {
            if unit.id.0 > state.last_unit || runtime.view.standing(unit.id).is_some() {
                return Err(damaged("two units have one id"));
            }
            let type_index = program.types.find(&unit.type_id)?;
            (runtime.view)
                .insert_unit(unit.id, type_index, unit.house, unit.rank, unit.xp)
                .map_err(|_| damaged("a unit has no house"))?;
            runtime.view.set_parent(unit.id, unit.parent);
            runtime.restore_belongings(unit.id.into(), unit.own, &mut aside);
        }
        Ok((runtime, aside))
    }

    fn restore_belongings(
        &mut self,
        holder: Holder,
        own: StoredBelongings,
        aside: &mut Vec<Owner>,
    ) {
        let program = self.compiled();
        if !own.attachments.is_empty() {
            let attachments = own.attachments.into_iter();
            let attachments = attachments.filter_map(|it| attachment(&program, holder, it));
            self.edit_attachments(holder, |all| all.extend(attachments));
        }
        self.restore_instances(holder, own.bonuses, aside);
        for (name, level) in own.meters {
            self.view.restore_meter(holder, &name, level);
        }
        let casting = own.casting.and_then(|it| {
            let definition = program.definition_for_stored(&it.name, holder.home())?;
            program.definitions[definition]
                .check_target(&it.target)
                .ok()?;
            Some(Casting {
                definition,
                began: it.began,
                checked: it.checked.min(self.view.tick),
                due: it.due,
                target: it.target,
                cause: it.cause,
            })
        });
        if casting.is_some() {
            self.schedule.set_casting(&mut self.view, holder, casting);
        }
    }

    fn restore_instances(
        &mut self,
        unit: Holder,
        stored: Vec<StoredInstance>,
        aside: &mut Vec<Owner>,
    ) {
        let (program, wanted) = (self.compiled(), self.holdings.wanted(&self.view, unit));

        let names: BTreeSet<_> = stored.iter().map(|it| it.name.clone()).collect();
        for stored in stored {
            let Some(index) = program.definition_for_stored(&stored.name, unit.home()) else {
                continue;
            };
            let (definition, owner) = (&program.definitions[index], Owner::new(unit, index));
            let stored_name = definition.stored_name(|name| names.contains(name));
            if stored_name != Some(&stored.name) || self.view.instance(owner).is_some() {
                continue;
            }
            // One that is no longer wanted stays, on its defaults, until it has heard `lost`.
            let place = wanted.binary_search_by_key(&index, |it| it.0);
            let params = place.ok().map(|at| wanted[at].1.clone());
            let params = params.unwrap_or_else(|| Shared::new(definition.merge([].into_iter())));
            (self.holdings).add(&mut self.view, &mut self.schedule, owner, params);
            aside.extend(stored.is_aside.then_some(owner));
            if stored.state.is_table() {
                self.view.edit(owner, |instance| {
                    (instance.state, instance.links) = (stored.state, stored.links);
                    (instance.draws, instance.autocast) = (stored.draws, stored.autocast);
                    instance.ready_at = stored.ready_at;
                });
            }
            if let Some(beat) = stored
                .beat
                .filter(|beat| definition.every.is_some() && (beat.due as f64) < 2.0 * LARGEST)
            {
                (self.schedule).set_beat(&mut self.view, owner, Some(beat));
            }
            for (name, due, value) in stored.timers {
                if let Ok(timer) = definition.timer(&name) {
                    (self.schedule).set_timer(&mut self.view, owner, timer, Some((due, value)));
                }
            }
        }
    }
}

fn check_types(program: &Compiled, state: &State) -> Result<(), Error> {
    let mut missing: BTreeMap<&str, usize> = BTreeMap::new();
    for unit in (state.units.iter()).filter(|unit| program.types.index(&unit.type_id).is_none()) {
        *missing.entry(&unit.type_id).or_default() += 1;
    }
    let problem = |(id, count): (&str, usize)| {
        let error = Diagnostic::error(format!(
            "the unit type `{id}` is gone, but the battle still has {count} of it"
        ));
        error.help("put the type back, or start a new battle")
    };
    if missing.is_empty() {
        Ok(())
    } else {
        Err(Error::Pack(missing.into_iter().map(problem).collect()))
    }
}

fn attachment(program: &Compiled, on: Holder, stored: StoredAttachment) -> Option<Attachment> {
    let owner = stored.owner().map(|(name, holder)| Owner {
        holder,
        definition: program
            .definition_for_stored(name, holder.home())
            .unwrap_or(Owner::GONE),
    });
    let what = match stored.with {
        Some(with) => {
            let index = program.definition_for_stored(&stored.name, on.home())?;
            Attached::Bonus(index, program.definitions[index].fitting(&with))
        }
        None => Attached::Status(stored.name),
    };
    Some(Attachment::new(what, owner, stored.until).innate(stored.is_innate))
}

/// Adds to `state` the keys that are new in the defaults, at any depth. A key that a handler has
/// cleared is not new, and stays clear.
pub(super) fn with_new_keys(state: Value, old_defaults: &Value, new_defaults: &Value) -> Value {
    let Value::Table(defaults) = new_defaults else {
        return state;
    };
    let mut entries: BTreeMap<Key, Value> = match state {
        Value::Table(table) => table
            .iter()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
        Value::List(items) => (1..).map(Key::Index).zip(items).collect(),
        other => return other,
    };
    for (key, default) in defaults.iter() {
        let Key::Name(name) = key else { continue };
        let old_default = old_defaults.get(name);
        let value = match entries.remove(key) {
            Some(value) => Some(with_new_keys(value, old_default, default)),
            None => old_default.is_nil().then(|| default.clone()),
        };
        entries.extend(value.map(|value| (key.clone(), value)));
    }
    Value::from_sorted(entries.into_iter().collect())
}
