//! Who holds which bonus, which rules are on, and with what params.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::declare::{Statement, Verb};
use super::type_set::TypeSet;
use super::vm::Constant;
use super::{Compiled, Definition, Shared, Step};
use crate::core::catalogue::{Selector, names, texts};
use crate::core::stored::Size;
use crate::packs::error::{Diagnostic, Location};
use crate::packs::value::{Table, Value};

/// A `grant`, `revoke` or `tune`.
pub(crate) struct Use {
    verb: Verb,
    pub pack: usize,
    pub location: Location,
    pub types: TypeSet,
    matches_all: bool,
    pub factions: Option<Vec<String>>,
    pub rank: Option<u32>,
    pub with: Table,
}

/// The types that each way of selecting comes to, since many calls select alike.
type Selections = BTreeMap<String, TypeSet>;

/// Who a unit is, as far as grants go.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'a> {
    pub type_index: usize,
    pub faction: Option<&'a str>,
    pub rank: u32,
}

/// A bonus's merged params, with what follows from them alone. Units of one type, house and rank
/// share it.
pub(crate) struct Params {
    pub values: Table,
    /// The type and rank that they are for; `None` for a rule.
    pub holder: Option<(usize, u32)>,
    /// The grant or `enable` that put it to work; `None` for a loan.
    pub source: Option<Location>,
    pub size: Size,
    /// Whether a unit or a house is among them, as it may be in a loan.
    pub has_handles: bool,
    /// As `self.params`.
    pub table: OnceLock<Constant>,
    /// The modifiers while the state is as it started, and the fuel that finding them took.
    pub first_steps: OnceLock<(Shared<[Step]>, u64)>,
}

impl Use {
    pub fn is_grant(&self) -> bool {
        self.verb == Verb::Grant
    }

    pub fn is_tuning(&self) -> bool {
        self.verb == Verb::Tune
    }

    pub fn is_revocation(&self) -> bool {
        self.verb == Verb::Revoke
    }

    pub fn selects(&self, type_index: usize, faction: Option<&str>) -> bool {
        self.types.contains(type_index)
            && self
                .factions
                .as_ref()
                .is_none_or(|wanted| wanted.iter().any(|it| Some(it.as_str()) == faction))
    }

    /// Whether this is a revocation that reaches that grant, for the units it selects.
    pub fn revokes(&self, grant: &Use) -> bool {
        self.is_revocation()
            && self.pack > grant.pack
            && self.rank.is_none_or(|rank| rank == grant.rank.unwrap_or(0))
    }

    fn reaches(&self, holder: Holder) -> bool {
        self.selects(holder.type_index, holder.faction) && self.rank.unwrap_or(0) <= holder.rank
    }
}

impl Definition {
    /// Each grant, with its types less those that it was revoked from in every faction.
    pub fn grants(&self) -> impl Iterator<Item = (&Use, TypeSet)> {
        let is_general = |it: &&Use| it.is_revocation() && it.factions.is_none();
        let revocations = Vec::from_iter(self.uses.iter().filter(is_general));
        // What is taken from the grants of one pack and rank.
        let mut revoked = BTreeMap::new();
        self.uses
            .iter()
            .filter(|it| it.is_grant())
            .map(move |grant| {
                if revocations.is_empty() {
                    return (grant, grant.types.clone());
                }
                let taken = revoked.entry((grant.pack, grant.rank)).or_insert_with(|| {
                    let reaching = revocations.iter().filter(|it| it.revokes(grant));
                    reaching
                        .map(|it| it.types.clone())
                        .reduce(|a, b| a.with(&b))
                });
                (
                    grant,
                    taken
                        .as_ref()
                        .map_or(grant.types.clone(), |it| grant.types.without(it)),
                )
            })
    }

    /// The params with which a unit holds this bonus, given the `with` of each loan it has of it.
    /// `None` if it does not hold it.
    pub fn held_by(&self, holder: Holder, loans: &[&Table]) -> Option<Shared<Params>> {
        let revocations = (self.uses.iter())
            .filter(|it| it.is_revocation() && it.selects(holder.type_index, holder.faction));
        let revocations = Vec::from_iter(revocations);
        let live = |it: &&Use| {
            // From the last, which is of the latest pack and so reaches the most.
            it.is_grant()
                && it.reaches(holder)
                && !revocations.iter().rev().any(|by| by.revokes(it))
        };
        let mut grants: Vec<_> = self.uses.iter().filter(live).collect();
        if self.left_out || grants.is_empty() && loans.is_empty() {
            return None;
        }
        grants.sort_by_key(|grant| grant.rank.unwrap_or(0));
        let tunings = self
            .uses
            .iter()
            .filter(|it| it.verb == Verb::Tune && it.reaches(holder));
        let layers = grants
            .iter()
            .map(|it| &it.with)
            .chain(loans.iter().copied())
            .chain(tunings.map(|it| &it.with));
        Some(self.merge(
            layers,
            Some(holder),
            grants.last().map(|grant| grant.location.clone()),
        ))
    }

    /// The params of a rule; `None` if it is off.
    pub fn as_rule(&self) -> Option<Shared<Params>> {
        let (with, location) = self.enabled.as_ref().filter(|_| !self.left_out)?;
        Some(
            self.merge(
                [with]
                    .into_iter()
                    .chain(self.uses.iter().map(|it| &it.with)),
                None,
                Some(location.clone()),
            ),
        )
    }

    /// The params after what changes them for every holder.
    pub fn tuned_for_all(&self) -> Shared<Params> {
        let everywhere = |it: &&Use| {
            it.verb == Verb::Tune
                && it.factions.is_none()
                && it.rank.unwrap_or(0) == 0
                && it.matches_all
        };
        let tunings = self.uses.iter().filter(everywhere).map(|it| &it.with);
        self.as_rule()
            .unwrap_or_else(|| self.merge(tunings, None, None))
    }

    pub fn merge<'a>(
        &'a self,
        layers: impl Iterator<Item = &'a Table>,
        holder: Option<Holder>,
        source: Option<Location>,
    ) -> Shared<Params> {
        let mut values = self.params.clone();
        for (key, value) in layers.chain([&self.forced]).flat_map(Table::iter) {
            values.set(key.clone(), value.clone());
        }
        let mut has_handles = false;
        for (_, value) in values.iter() {
            value.walk(&mut |it| has_handles |= matches!(it, Value::Unit(_) | Value::House(_)));
        }
        Shared::new(Params {
            size: Size::of_table(&values),
            has_handles,
            values,
            holder: holder.map(|it| (it.type_index, it.rank)),
            source,
            table: OnceLock::new(),
            first_steps: OnceLock::new(),
        })
    }
}

pub(super) fn put_to_work(
    program: &mut Compiled,
    statements: &[Statement],
    problems: &mut Vec<Diagnostic>,
) {
    let mut statements: Vec<_> = statements.iter().collect();
    statements.sort_by_key(|statement| statement.pack);
    let mut selections = Selections::new();
    for statement in statements {
        let done = match statement.verb {
            Verb::Grant | Verb::Revoke | Verb::Tune => add_use(program, statement, &mut selections),
            Verb::Enable | Verb::Disable => switch(program, statement),
            _ => Ok(()),
        };
        problems.extend(
            done.err()
                .map(|problem| program.blame(problem, &statement.location, &[])),
        );
    }
}

fn switch(program: &mut Compiled, statement: &Statement) -> Result<(), Diagnostic> {
    let index = program.definition(&statement.name, Some(statement.pack))?;
    let rule = &mut program.definitions[index];
    if !rule.is_rule {
        let help = format!(
            "give a bonus to units with `grant(\"{0}\", {{ to = ... }})`, and take it away with `revoke`",
            statement.name
        );
        return Err(Diagnostic::error(format!(
            "`{}` is a bonus, and only a rule is switched on or off",
            statement.name
        ))
        .help(help));
    }
    let with = rule.check_params(&statement.options)?;
    let earlier = rule
        .enabled
        .take()
        .map(|(earlier, _)| earlier)
        .unwrap_or_default();
    let merged = earlier
        .iter()
        .chain(with.iter())
        .map(|(key, value)| (key.clone(), value.clone()));
    rule.enabled =
        (statement.verb == Verb::Enable).then(|| (merged.collect(), statement.location.clone()));
    Ok(())
}

fn add_use(
    program: &mut Compiled,
    statement: &Statement,
    selections: &mut Selections,
) -> Result<(), Diagnostic> {
    const KEYS: [&str; 7] = ["with", "to", "kind", "tag", "except", "faction", "rank"];
    let index = program.definition(&statement.name, Some(statement.pack))?;
    let (definition, options) = (&program.definitions[index], &statement.options);
    match statement.verb {
        Verb::Grant => definition.must_be_bonus("granted")?,
        Verb::Revoke => definition.must_be_bonus("revoked")?,
        _ => {}
    }
    let keys = match statement.verb {
        Verb::Revoke => &KEYS[1..],
        _ if definition.is_rule => &KEYS[..1],
        _ => &KEYS,
    };
    options
        .check_keys("the second argument", keys)
        .map_err(|error| {
            let is_param =
                |(key, _): &(&str, _)| !keys.contains(key) && !definition.params.get(key).is_nil();
            match options
                .named("")
                .unwrap_or_default()
                .into_iter()
                .find(is_param)
            {
                Some((key, _)) if statement.verb != Verb::Revoke => error.help(format!(
                    "params go inside `with`: `with = {{ {key} = ... }}`"
                )),
                _ => error,
            }
        })?;
    let selection = format!(
        "{:?}",
        ["to", "kind", "tag", "except"].map(|it| options.get(it))
    );
    let types = match selections.get(&selection) {
        Some(types) => types.clone(),
        None => (selections
            .entry(selection)
            .or_insert(selected_types(program, options)?))
        .clone(),
    };
    let new = Use {
        verb: statement.verb,
        pack: statement.pack,
        location: statement.location.clone(),
        matches_all: types.count() == program.types.all.len(),
        types,
        factions: names(options, "faction")?
            .map(|list| texts(list).map(str::to_lowercase).collect()),
        rank: rank(options.get("rank")).map_err(|it| it.under("rank"))?,
        with: definition.check_params(options.get("with"))?,
    };
    program.definitions[index].uses.push(new);
    Ok(())
}

fn selected_types(program: &Compiled, options: &Value) -> Result<TypeSet, Diagnostic> {
    let types = &program.types;
    let wanted = Selector::new(options, "to", types)?;
    let excepted = match options.get("except") {
        Value::Nil => None,
        table @ Value::Table(_) => {
            let checked = table.check_keys("`except`", &["type", "kind", "tag"]);
            let selector = checked.and_then(|()| Selector::new(table, "type", types));
            Some(selector.map_err(|it| it.under("except"))?)
        }
        _ => Some(Selector::by_id(options, "except", types)?),
    };
    let mut selected = wanted.all(types);
    selected.retain(|index| !(excepted.as_ref()).is_some_and(|it| it.matches(types, *index)));
    Ok(TypeSet::new(&selected, types.all.len()))
}

fn rank(value: &Value) -> Result<Option<u32>, Diagnostic> {
    match value {
        Value::Nil => Ok(None),
        Value::Number(rank)
            if rank.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(rank) =>
        {
            Ok(Some(*rank as u32))
        }
        Value::Number(rank) => Err(Diagnostic::error(format!(
            "`rank` must be a whole number from 0, not {rank}"
        ))),
        other => Err(other.mismatch("`rank`", "a number")),
    }
}
