//! Builds a runtime from stored state, dropping what its program has no name for.

use std::collections::BTreeMap;

use super::super::Runtime;
use super::super::snapshot::{State, StoredAttachment, StoredInstance};
use super::super::view::{Attached, Attachment, Owner};
use crate::core::program::{Compiled, LARGEST, Program};
use crate::core::value::{Key, UnitId, Value};
use crate::packs::error::{Diagnostic, Error};

impl Compiled {
    /// The definition that takes over from a stored one.
    pub(in crate::core::runtime) fn heir(&self, name: &str, is_rule: bool) -> Option<usize> {
        let fits = |index: &usize| {
            self.definitions[*index].is_rule == is_rule
                && self.definitions[*index].problems.is_empty()
        };
        let heir = self.by_name.get(name).or_else(|| self.renamed.get(name));
        heir.copied().filter(fits)
    }
}

fn damaged(what: &str) -> Error {
    Error::Save(format!("the stored state is damaged: {what}"))
}

impl Runtime {
    /// `forgive` clears the strikes, as a change of scripts does.
    pub(super) fn revive(program: Program, state: State, forgive: bool) -> Result<Self, Error> {
        check_types(&program.0, &state)?;
        let mut runtime = Self::empty(program, state.seed);
        let program = runtime.compiled();
        if state.tick as f64 > LARGEST
            || state
                .graves
                .iter()
                .any(|(_, grave)| grave.house.0 as usize >= state.houses.len())
        {
            return Err(damaged("its tick or a house is out of range"));
        }
        let view = &mut runtime.view;
        (view.tick, view.last_unit) = (state.tick, state.last_unit);
        view.members.resize(state.houses.len(), Default::default());
        view.houses = state.houses;
        view.graves = state.graves.into_iter().collect();
        view.units.reserve(state.units.len());
        for (name, strikes) in state.strikes.iter().filter(|_| !forgive) {
            if let Some(index) = program.by_name.get(&**name) {
                runtime.budget.strikes[*index] = *strikes;
            }
        }
        runtime.revive_instances(None, state.rules);
        for unit in state.units {
            if unit.id.0 > state.last_unit || runtime.view.standing(unit.id).is_some() {
                return Err(damaged("two units have one id"));
            }
            let type_index = program.types.find(&unit.type_id)?;
            runtime
                .insert_unit(unit.id, type_index, unit.house, unit.rank, unit.xp)
                .map_err(|_| damaged("a unit has no house"))?;
            if !unit.attachments.is_empty() {
                let attachments = unit
                    .attachments
                    .into_iter()
                    .filter_map(|stored| attachment(&program, stored));
                runtime.edit_attachments(unit.id, |all| all.extend(attachments));
            }
            runtime.revive_instances(Some(unit.id), unit.bonuses);
        }
        Ok(runtime)
    }

    fn revive_instances(&mut self, unit: Option<UnitId>, stored: Vec<StoredInstance>) {
        let (program, wanted) = (self.compiled(), self.wanted(unit));
        if let Some(instances) = self.view.instances_mut(unit) {
            instances.reserve_exact(stored.len());
        }
        let names: Vec<_> = stored.iter().map(|it| it.name.clone()).collect();
        for stored in stored {
            let Some(index) = program.heir(&stored.name, unit.is_none()) else {
                continue;
            };
            let (definition, owner) = (
                &program.definitions[index],
                Owner {
                    unit,
                    definition: index,
                },
            );
            let ancestor = definition.ancestor(|name| names.iter().any(|it| **it == *name));
            if ancestor != Some(&stored.name) || self.view.instance(owner).is_some() {
                continue;
            }
            // One that is no longer wanted stays, on its defaults, until it has heard `lost`.
            let params = wanted
                .iter()
                .find(|(wanted, _)| *wanted == index)
                .map(|(_, params)| params.clone());
            self.add_instance(
                unit,
                index,
                params.unwrap_or_else(|| definition.merge([].into_iter(), None, None)),
            );
            if let Some(instance) = self
                .view
                .instance_mut(owner)
                .filter(|_| stored.state.is_table())
            {
                (instance.state, instance.links) = (stored.state, stored.links);
                instance.draws = stored.draws;
            }
            if let Some(beat) = stored
                .beat
                .filter(|beat| definition.every.is_some() && (beat.due as f64) < 2.0 * LARGEST)
            {
                self.set_beat(owner, Some(beat));
            }
            for (name, due, value) in stored.timers {
                if let Ok(timer) = definition.timer(&name) {
                    self.set_timer(owner, timer, Some((due, value)));
                }
            }
        }
    }
}

fn check_types(program: &Compiled, state: &State) -> Result<(), Error> {
    let mut missing: BTreeMap<&str, usize> = BTreeMap::new();
    for unit in state
        .units
        .iter()
        .filter(|unit| program.types.index(&unit.type_id).is_none())
    {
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

fn attachment(program: &Compiled, stored: StoredAttachment) -> Option<Attachment> {
    let owner = stored.owner.map(|(name, unit)| Owner {
        unit,
        definition: program.heir(&name, unit.is_none()).unwrap_or(Owner::GONE),
    });
    let what = match stored.with {
        Some(with) => {
            let index = program.heir(&stored.name, false)?;
            Attached::Bonus(index, program.definitions[index].fitting(&with))
        }
        None => Attached::Status(stored.name),
    };
    Some(Attachment {
        what,
        owner,
        until: stored.until,
    })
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
