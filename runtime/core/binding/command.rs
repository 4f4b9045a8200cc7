//! A command as a script issues it: for the host, or for the runtime itself.

use super::Heard;
use crate::core::program::{Builtin, Member, Provider};
use crate::core::sandbox::Site;
use crate::core::vocabulary::CommandId;
use crate::packs::value::{UnitId, Value};

/// A command with its checked arguments.
pub(crate) struct IssuedCommand {
    pub verb: Verb,
    pub args: Vec<Value>,
    /// It is dropped if this unit has died.
    pub acts_on: Option<UnitId>,
    /// It is dropped if this unit's death has settled.
    pub receiver: Option<UnitId>,
    pub spawns: bool,
    /// Whether it is a `replace_with` that promotes; `None` if the script leaves that open.
    pub promotes: Option<bool>,
    /// The line that gave it.
    pub site: Option<Site>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    Host(CommandId),
    Runtime(Builtin),
    Emit,
    /// Ends all that the issuer has put on the unit.
    Release,
}

impl IssuedCommand {
    pub fn new(member: &Member, args: Vec<Value>) -> Self {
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
            promotes: match (member.entry.name == "unit.replace_with", args.get(2)) {
                (true, Some(Value::Bool(promotes))) => Some(*promotes),
                (true, _) => None,
                (false, _) => Some(false),
            },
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
            promotes: Some(false),
            site: None,
        }
    }

    pub fn release(unit: UnitId) -> Self {
        Self {
            verb: Verb::Release,
            acts_on: Some(unit),
            receiver: Some(unit),
            ..Self::emit(Vec::new())
        }
    }

    /// Takes an open replacement of a unit for a promotion if it answers that unit's XP or rank.
    pub fn answer(&mut self, heard: &Heard) {
        if self.promotes.is_none() {
            let is_earned = matches!(&*heard.event.entry.name, "xp_gained" | "rank_reached");
            let earner = heard.fields.first().and_then(Value::as_unit);
            self.promotes = Some(is_earned && earner == self.receiver);
        }
    }
}
