//! Who holds which bonus, which rules are on, and with what params.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::declare::{Statement, Verb};
use super::type_set::TypeSet;
use super::vm::Constant;
use super::{Compiled, Definition, Home, Shared, Step};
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
    /// The bonuses that the house must hold.
    pub needs: Vec<usize>,
    pub with: Table,
}

/// Each may take one more pass over all the bonuses of a house, whenever those change.
const MOST_HOUSE_NEEDS: usize = 100;

/// The types that each way of selecting comes to, since many calls select alike.
type Selections = BTreeMap<String, TypeSet>;

/// Who a unit or a house is, as far as grants go.
#[derive(Clone, Copy)]
pub(crate) struct Grantee<'a> {
    /// `None` for a house.
    pub type_index: Option<usize>,
    pub faction: Option<&'a str>,
    pub rank: u32,
    /// Whether the house holds a bonus.
    pub house_holds: &'a dyn Fn(usize) -> bool,
}

/// The loans of one bonus to one holder.
#[derive(Default)]
pub(crate) struct Loans<'a> {
    /// The params of each, the newest last.
    pub with: Vec<&'a Table>,
    /// The unit or house that made the newest.
    pub lender: Value,
}

/// A bonus's merged params, with what follows from them alone. Units of one type, house and rank
/// share it.
pub(crate) struct Params {
    pub values: Table,
    /// The type and rank that they are for; `None` for a rule.
    pub holder: Option<(usize, u32)>,
    /// The grant or `enable` that put it to work; `None` for a loan.
    pub source: Option<Location>,
    /// As `self.source`.
    pub lender: Value,
    pub stacks: u32,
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

    fn selects(&self, type_index: Option<usize>, faction: Option<&str>) -> bool {
        type_index.is_none_or(|it| self.types.contains(it))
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

    fn reaches(&self, holder: Grantee) -> bool {
        self.selects(holder.type_index, holder.faction)
            && self.rank.unwrap_or(0) <= holder.rank
            && self.needs.iter().all(|it| (holder.house_holds)(*it))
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

    /// The params with which a unit or a house holds this bonus; `None` if it does not.
    pub fn held_by(&self, holder: Grantee, loans: &Loans) -> Option<Shared<Params>> {
        if (self.home == Home::Unit) != holder.type_index.is_some() {
            return None;
        }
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
        if self.left_out || grants.is_empty() && loans.with.is_empty() {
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
            .chain(loans.with.iter().copied())
            .chain(tunings.map(|it| &it.with));
        let stacks = loans.with.len() as u32 + u32::from(!grants.is_empty());
        Some(Shared::new(Params {
            holder: holder.type_index.map(|it| (it, holder.rank)),
            source: grants.last().map(|grant| grant.location.clone()),
            lender: loans.lender.clone(),
            stacks: stacks.min(self.stacks.unwrap_or(1)),
            ..self.merge(layers)
        }))
    }

    /// The params of a rule; `None` if it is off.
    pub fn as_rule(&self) -> Option<Shared<Params>> {
        let (with, location) = self.enabled.as_ref().filter(|_| !self.left_out)?;
        let tunings = self.uses.iter().map(|it| &it.with);
        Some(Shared::new(Params {
            source: Some(location.clone()),
            ..self.merge([with].into_iter().chain(tunings))
        }))
    }

    /// The params after what changes them for every holder.
    pub fn tuned_for_all(&self) -> Shared<Params> {
        let everywhere = |it: &&Use| {
            it.verb == Verb::Tune
                && it.factions.is_none()
                && it.rank.unwrap_or(0) == 0
                && it.matches_all
                && it.needs.is_empty()
        };
        let tunings = self.uses.iter().filter(everywhere).map(|it| &it.with);
        self.as_rule()
            .unwrap_or_else(|| Shared::new(self.merge(tunings)))
    }

    pub fn merge<'a>(&'a self, layers: impl Iterator<Item = &'a Table>) -> Params {
        let mut values = self.params.clone();
        for (key, value) in layers.chain([&self.forced]).flat_map(Table::iter) {
            values.set(key.clone(), value.clone());
        }
        let mut has_handles = false;
        for (_, value) in values.iter() {
            value.walk(&mut |it| has_handles |= matches!(it, Value::Unit(_) | Value::House(_)));
        }
        Params {
            size: Size::of_table(&values),
            has_handles,
            values,
            holder: None,
            source: None,
            lender: Value::Nil,
            stacks: 1,
            table: OnceLock::new(),
            first_steps: OnceLock::new(),
        }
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
    if !rule.is_rule() {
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
    const KEYS: [&str; 8] = [
        "with", "needs", "faction", "to", "kind", "tag", "except", "rank",
    ];
    let index = program.definition(&statement.name, Some(statement.pack))?;
    let (definition, options) = (&program.definitions[index], &statement.options);
    match statement.verb {
        Verb::Grant => definition.must_be_bonus("granted")?,
        Verb::Revoke => definition.must_be_bonus("revoked")?,
        _ => {}
    }
    let definition_is_of_house = definition.home == Home::House;
    let keys = match definition.home {
        Home::Match => &KEYS[..1],
        Home::House => &KEYS[..3],
        Home::Unit => &KEYS,
    };
    let keys = &keys[if statement.verb == Verb::Revoke { 2 } else { 0 }..];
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
                _ if definition_is_of_house => error.help(format!(
                    "`{}` is a house's bonus, so only `faction` and `needs` choose its holders",
                    definition.name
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
    let needed = |name| {
        let index = program.definition(name, Some(statement.pack))?;
        (program.definitions[index].must_suit(Home::House)).map(|()| index)
    };
    let needs = texts(names(options, "needs")?.unwrap_or_default()).map(needed);
    let new = Use {
        needs: (needs.collect::<Result<_, _>>()).map_err(|it| it.under("needs"))?,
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
    for needed in &new.needs {
        program.definitions[*needed].is_needed = true;
    }
    if definition_is_of_house && !new.needs.is_empty() {
        program.house_needs += 1;
        if program.house_needs > MOST_HOUSE_NEEDS {
            let problem =
                format!("at most {MOST_HOUSE_NEEDS} grants of houses' bonuses may have `needs`");
            return Err(Diagnostic::error(problem));
        }
    }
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
            if libm::fmod(*rank, 1.0) == 0.0 && (0.0..=f64::from(u32::MAX)).contains(rank) =>
        {
            Ok(Some(*rank as u32))
        }
        Value::Number(rank) => Err(Diagnostic::error(format!(
            "`rank` must be a whole number from 0, not {rank}"
        ))),
        other => Err(other.mismatch("`rank`", "a number")),
    }
}
