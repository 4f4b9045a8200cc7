//! A command as a script issues it: for the host, or for the runtime itself.

use super::Heard;
use crate::core::program::{Builtin, Member, Provider};
use crate::core::sandbox::Site;
use crate::core::state::Holder;
use crate::core::vocabulary::CommandId;
use crate::packs::value::{Table, UnitId, Value};

/// A command with its checked arguments.
pub(crate) struct IssuedCommand {
    pub verb: Verb,
    pub args: Vec<Value>,
    /// It is dropped if this unit has died.
    pub acts_on: Option<UnitId>,
    /// It is dropped if this unit's death has settled.
    pub receiver: Option<UnitId>,
    pub spawns: bool,
    /// Of a host's command, the arguments that the runtime keeps for itself, by name.
    pub terms: Option<Box<Table>>,
    /// The line that gave it.
    pub site: Option<Site>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    Host(CommandId),
    Runtime(Builtin),
    Emit,
    /// Ends all that the issuer has put on a unit or a house.
    Release,
}

impl IssuedCommand {
    pub fn new(member: &Member, mut args: Vec<Value>) -> Self {
        let terms = member
            .has_builtin_args
            .then(|| take_terms(member, &mut args));
        Self {
            verb: match member.provider {
                Provider::HostCommand(id) => Verb::Host(id),
                Provider::Runtime(builtin) => Verb::Runtime(builtin),
                Provider::HostQuery(_) => unreachable!("a query is answered, not queued"),
            },
            acts_on: member.acts_on.and_then(|at| args[at].as_unit()),
            receiver: args
                .first()
                .filter(|_| member.has_receiver)
                .and_then(Value::as_unit),
            spawns: member.entry.spawns,
            terms,
            site: None,
            args,
        }
    }

    /// A pack's event: its full name, then its fields.
    pub fn emit(args: Vec<Value>) -> Self {
        Self {
            verb: Verb::Emit,
            args,
            acts_on: None,
            receiver: None,
            spawns: false,
            terms: None,
            site: None,
        }
    }

    pub fn release(holder: Holder) -> Self {
        Self {
            verb: Verb::Release,
            acts_on: holder.unit(),
            receiver: holder.unit(),
            ..Self::emit(vec![holder.into()])
        }
    }

    /// Takes an open replacement of a unit for a promotion if it answers that unit's XP or rank.
    #[inline]
    pub fn answer(&mut self, heard: &Heard) {
        if let Some(terms) = &mut self.terms
            && self.receiver.is_some()
            && terms.get("promotion").is_nil()
            && *terms.get("keep_xp") != Value::Bool(true)
        {
            let is_earned = matches!(&*heard.event.entry.name, "xp_gained" | "rank_reached");
            let earner = heard.fields.first().and_then(Value::as_unit);
            terms.set("promotion", is_earned && earner == self.receiver);
        }
    }
}

#[cold]
fn take_terms(member: &Member, args: &mut Vec<Value>) -> Box<Table> {
    let own = args.split_off(member.has_receiver.into());
    let mut terms = Table::default();
    for (field, value) in member.entry.fields.iter().zip(own) {
        match field.builtin {
            true => terms.set(field.name.as_str(), value),
            false => args.push(value),
        }
    }
    Box::new(terms)
}
