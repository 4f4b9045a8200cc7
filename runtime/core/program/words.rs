//! The vocabulary, arranged for look-up by index.

use crate::core::vocabulary::{CommandId, Entry, EntryKind, QueryId, StatId, Vocabulary};
use crate::packs::error::{Diagnostic, ErrorKind};

pub(crate) struct Words {
    pub vocabulary: Vocabulary,
    /// Fields, queries and commands.
    pub members: Vec<Member>,
    /// By id: the host's, then the packs' own.
    pub stats: Vec<Entry>,
    /// By id.
    pub statuses: Vec<std::sync::Arc<str>>,
}

pub(crate) struct Member {
    pub entry: Entry,
    pub provider: Provider,
    /// Whether the first argument is the unit, house or type that it is called on.
    pub has_receiver: bool,
    /// The argument whose death drops a command.
    pub acts_on: Option<usize>,
    /// Whether it is a host's command of which the runtime keeps some arguments.
    pub has_builtin_args: bool,
}

/// Who answers or obeys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provider {
    HostQuery(QueryId),
    HostCommand(CommandId),
    Runtime(Builtin),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    UnitId,
    UnitType,
    UnitHouse,
    Alive,
    Xp,
    Rank,
    NextRankXp,
    IsEnemy,
    Stat,
    HasStatus,
    Bonus,
    HouseName,
    HouseFaction,
    HouseProps,
    HouseUnits,
    TypeField,
    Tick,
    Data,
    Houses,
    Types,
    Type,
    AddXp,
    AddStatus,
    RemoveStatus,
    AddBonus,
    RemoveBonus,
    Dispel,
    Stacks,
    SetRank,
    Parent,
    Children,
    SetParent,
    Meter,
    AddMeter,
    Cast,
    CanCast,
    Casting,
    Interrupt,
    Cooldown,
    SetCooldown,
    SetAutocast,
    ShowRing,
    ShowBeam,
    ShowLabel,
}

impl Builtin {
    fn named(name: &str) -> Self {
        match name {
            "unit.id" => Self::UnitId,
            "unit.type" => Self::UnitType,
            "unit.house" => Self::UnitHouse,
            "unit.alive" => Self::Alive,
            "unit.xp" => Self::Xp,
            "unit.rank" => Self::Rank,
            "unit.next_rank_xp" => Self::NextRankXp,
            "unit.is_enemy" => Self::IsEnemy,
            "unit.stat" | "house.stat" => Self::Stat,
            "unit.has_status" => Self::HasStatus,
            "unit.bonus" | "house.bonus" => Self::Bonus,
            "house.name" => Self::HouseName,
            "house.faction" => Self::HouseFaction,
            "house.props" => Self::HouseProps,
            "house.units" => Self::HouseUnits,
            "world.tick" => Self::Tick,
            "world.data" => Self::Data,
            "world.houses" => Self::Houses,
            "world.types" => Self::Types,
            "world.type" => Self::Type,
            "unit.add_xp" => Self::AddXp,
            "unit.add_status" => Self::AddStatus,
            "unit.remove_status" => Self::RemoveStatus,
            "unit.add_bonus" | "house.add_bonus" => Self::AddBonus,
            "unit.remove_bonus" | "house.remove_bonus" => Self::RemoveBonus,
            "unit.dispel" | "house.dispel" => Self::Dispel,
            "unit.stacks" | "house.stacks" => Self::Stacks,
            "unit.meter" | "house.meter" => Self::Meter,
            "unit.add_meter" | "house.add_meter" => Self::AddMeter,
            "unit.cast" | "house.cast" => Self::Cast,
            "unit.can_cast" | "house.can_cast" => Self::CanCast,
            "unit.casting" | "house.casting" => Self::Casting,
            "unit.interrupt" | "house.interrupt" => Self::Interrupt,
            "unit.cooldown" | "house.cooldown" => Self::Cooldown,
            "unit.set_cooldown" | "house.set_cooldown" => Self::SetCooldown,
            "unit.set_autocast" | "house.set_autocast" => Self::SetAutocast,
            "unit.set_rank" => Self::SetRank,
            "unit.parent" => Self::Parent,
            "unit.children" => Self::Children,
            "unit.set_parent" => Self::SetParent,
            "world.show_ring" => Self::ShowRing,
            "world.show_beam" => Self::ShowBeam,
            "world.show_label" => Self::ShowLabel,
            _ if name.starts_with("type.") => Self::TypeField,
            _ => unreachable!("standard.toml marks `{name}` as built in"),
        }
    }
}

impl Words {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let is_member = |entry: &&Entry| {
            matches!(
                entry.kind,
                EntryKind::Field | EntryKind::Query | EntryKind::Command
            )
        };
        Self {
            vocabulary: vocabulary.clone(),
            members: vocabulary
                .entries()
                .filter(is_member)
                .map(Member::new)
                .collect(),
            stats: vocabulary.by_id(EntryKind::Stat),
            statuses: vocabulary
                .by_id(EntryKind::Status)
                .iter()
                .map(|entry| entry.name.as_str().into())
                .collect(),
        }
    }

    pub fn member(&self, name: &str) -> Result<&Member, Diagnostic> {
        let known = self.members.iter().map(|member| &member.entry.name);
        let found = self.members.iter().find(|member| member.entry.name == name);
        found.ok_or_else(|| Diagnostic::unknown("field, query or command", name, known))
    }

    pub fn name_of(&self, provider: Provider) -> &str {
        let is_it = |member: &&Member| member.provider == provider;
        self.members
            .iter()
            .find(is_it)
            .map_or("", |it| &it.entry.name)
    }

    pub fn stat(&self, name: &str) -> Result<StatId, Diagnostic> {
        let found = self
            .stats
            .iter()
            .position(|stat| stat.name == name)
            .map(StatId);
        found.ok_or_else(|| {
            self.unknown(
                "stat",
                name,
                self.stats.iter().map(|stat| stat.name.as_str()),
            )
        })
    }

    /// Tells a misspelling from a name that this host does not offer.
    pub fn unknown<'a>(
        &self,
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Diagnostic {
        match self.vocabulary.withholds(name) {
            true => not_offered(what, name),
            false => Diagnostic::unknown(what, name, known).of_kind(ErrorKind::UnknownWord),
        }
    }
}

/// An error that is about the host, and not about a mistake in the script.
pub(super) fn not_offered(what: &str, name: &str) -> Diagnostic {
    let error = Diagnostic::error(format!("this game does not offer the {what} `{name}`"));
    error.of_kind(ErrorKind::NotOffered).under(name)
}

impl Member {
    fn new(entry: &Entry) -> Self {
        let has_receiver = entry.owner() != "world";
        let named = entry.acts_on.as_ref().and_then(|name| entry.field(name));
        Self {
            provider: match entry.id {
                None => Provider::Runtime(Builtin::named(&entry.name)),
                Some(id) if entry.kind == EntryKind::Command => {
                    Provider::HostCommand(CommandId(id))
                }
                Some(id) => Provider::HostQuery(QueryId(id)),
            },
            has_receiver,
            has_builtin_args: entry.fields.iter().any(|it| it.builtin),
            acts_on: named
                .map(|at| at + usize::from(has_receiver))
                .or((entry.owner() == "unit").then_some(0)),
            entry: entry.clone(),
        }
    }

    /// What an error calls the value that a script passed in this place.
    pub fn argument_name(&self, place: usize) -> &str {
        let Some(place) = place.checked_sub(self.has_receiver.into()) else {
            return self.entry.owner();
        };
        let field = self
            .entry
            .fields
            .iter()
            .filter(|field| !field.named)
            .nth(place);
        field.map_or("options", |field| &field.name)
    }

    /// How a script calls it, as in `unit:fire(target, { weapon, from })`.
    pub fn usage(&self) -> String {
        let names = |named| {
            self.entry
                .fields
                .iter()
                .filter(move |field| field.named == named)
                .map(|field| field.name.clone())
        };
        let options: Vec<_> = names(true).collect();
        let options = (!options.is_empty()).then(|| format!("{{ {} }}", options.join(", ")));
        let args: Vec<_> = names(false).chain(options).collect();
        let separator = if self.has_receiver { ':' } else { '.' };
        format!(
            "{}{separator}{}({})",
            self.entry.owner(),
            self.entry.member(),
            args.join(", ")
        )
    }
}

pub(crate) const SELF_KEYS: [&str; 11] = [
    "name",
    "unit",
    "params",
    "state",
    "after",
    "cancel",
    "emit",
    "house",
    "source",
    "stacks",
    "borrowers",
];

/// The error for setting a key of a handle or of `self`, which may be a field that it has.
pub(crate) fn cannot_set(owner: &str, key: &str, is_field: bool) -> Diagnostic {
    let help = match owner {
        "type" => "a type is data: change it in `data/`, or give its units a bonus".to_owned(),
        _ if is_field => "a script changes the game only through commands, such as `unit:add_xp`; the API reference lists them".to_owned(),
        _ => format!("what a bonus remembers goes in its state: `self.state.{key} = ...`"),
    };
    let error = Diagnostic::error(format!("`{owner}.{key}` cannot be set: it is read-only"));
    match owner == "type" || is_field {
        true => error.help(help),
        false => error.help(help).of_kind(ErrorKind::OutsideState),
    }
}
