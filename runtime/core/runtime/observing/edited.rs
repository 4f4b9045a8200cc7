//! A call as edited packs would have it, in a match that waits inside it and so cannot reload.

use std::sync::OnceLock;

use super::{ObservedCall, Run};
use crate::core::binding::{Actor, Call, Effects, Scratch};
use crate::core::program::{Handler, Params, Program, Shared};
use crate::core::stored::{Change, Stored};
use crate::core::value::Links;
use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::{Table, Value};

pub(super) struct Edited {
    pub program: Program,
    pub handler: Handler,
    pub effects: Effects,
    pub failure: Option<Diagnostic>,
    params: Shared<Params>,
    state: Stored,
}

impl Edited {
    pub fn call<'a>(&'a self, old: &Call<'a>) -> Call<'a> {
        let actor = old.actor.map(|it| Actor {
            params: &self.params,
            state: &self.state,
            ..it
        });
        Call {
            vm: &self.program.0.vm,
            actor,
            ..*old
        }
    }

    /// Gives its result, and its effects on the state that the match has.
    pub fn run<R>(&self, old: &Call, run: &Run<R>) -> (R, Effects) {
        let (mut scratch, mut state) = (Scratch::default(), self.state.clone());
        let result = run(&mut scratch, &self.call(old), &self.handler);
        let mut effects = scratch.effects;
        let mut links = old.actor.map_or_else(Links::default, |it| it.links.clone());
        match effects.state.take() {
            Some((change, new)) => {
                state.apply(change);
                links = new;
            }
            None if effects.changes_state() => state.set_keyed(effects.state_edits.drain(..)),
            None => {}
        }
        effects.state = Some((Change::Set(state), links));
        (result, effects)
    }
}

impl ObservedCall<'_> {
    /// From now on it runs as these packs have it, and so it will for the match. It gets the new
    /// defaults of its params and the new keys of its state; the rest waits for the reload.
    pub fn edit(&mut self, packs: &Packs) -> Result<(), Error> {
        let program = self.program().probed(packs)?;
        let ((new, handler), old) = (self.same_in(&program.0)?, self.definition());
        let given = &self.actor.params.values;
        let values = new.params.iter().map(|(key, default)| {
            let name = key.to_string();
            let own = Some(given.get(&name)).filter(|it| *it != old.params.get(&name));
            (key.clone(), own.unwrap_or(default).clone())
        });
        let params = Params {
            values: values.collect(),
            source: None,
            lender: self.actor.params.lender.clone(),
            table: OnceLock::new(),
            first_steps: OnceLock::new(),
            ..**self.actor.params
        };
        let mut state = self.actor.state.clone();
        if let Value::Table(first) = &new.state {
            let added = first
                .iter()
                .filter(|it| old.state.get(&it.0.to_string()).is_nil());
            let added = Table::from_iter(added.map(|(key, it)| (key.clone(), it.clone())));
            let edits = added
                .iter()
                .map(|(key, it)| (key.clone(), Change::Set(it.clone().into())));
            state.apply(Change::Within(edits.collect()));
        }
        let mut edited = Edited {
            handler: handler.clone(),
            effects: Effects::default(),
            failure: None,
            params: params.into(),
            state,
            program,
        };
        (edited.failure, edited.effects) = edited.run(self.call, self.again);
        self.edited = Some(edited);
        Ok(())
    }
}
