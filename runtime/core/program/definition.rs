//! A bonus or rule, read from the table that its script gave and from any overrides.

pub(super) mod reader;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::declare::{Statement, Verb};
use super::grants::Use;
use super::words::not_offered;

use super::{Cast, Compiled, names};
use crate::core::sandbox::luau::Pinned;
use crate::core::stored::Stored;
use crate::core::value::Links;
use crate::packs::error::{Diagnostic, ErrorKind, Location};
use crate::packs::value::{Table, Value};

/// What holds a definition. A rule's is the match.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Home {
    Match,
    House,
    #[default]
    Unit,
}

#[derive(Default)]
pub(crate) struct Definition {
    /// The full name.
    pub name: Arc<str>,
    /// The full names that it had before.
    pub was: Vec<String>,
    /// Of the name: seeds its dice.
    pub hash: u64,
    pub home: Home,
    pub pack: usize,
    pub location: Location,
    pub summary: String,
    pub priority: i64,
    pub params: Table,
    pub state: Value,
    /// The same, as each holder starts with it.
    pub first_state: Stored,
    pub links: Links,
    pub stats: Stats,
    pub cast: Option<Cast>,
    /// Whether a loan of it outlives the lender.
    pub lasting: bool,
    /// How many loans of it count, if each call makes a new one.
    pub stacks: Option<u32>,
    pub tags: Vec<Arc<str>>,
    /// The tags whose loans it keeps off its holder.
    pub immune: Vec<Arc<str>>,
    pub statuses: Vec<Arc<str>>,
    /// Whether any grant or tuning `needs` it.
    pub is_needed: bool,
    pub every: Option<Every>,
    pub aligned: bool,
    pub tick: Option<Handler>,
    /// In name order.
    pub timers: Vec<(Arc<str>, Handler)>,
    pub event_handlers: Vec<EventHandler>,
    pub migrate: Option<Handler>,
    pub progress: Option<Handler>,
    /// Why it cannot be put to work in this game.
    pub problems: Vec<Diagnostic>,
    /// Grants, revocations and tunings, in load order.
    pub uses: Vec<Use>,
    /// For a rule that is on: its params, and where it was enabled.
    pub enabled: Option<(Table, Location)>,
    /// The params of the host's `set`.
    pub forced: Table,
    pub left_out: bool,
}

/// A function of a definition.
#[derive(Clone)]
pub(crate) struct Handler {
    pub function: Arc<Pinned>,
    /// Where it is in the definition's table, such as `on.damage_dealt`.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    pub key: Arc<str>,
    /// The pack that supplied it, which an override makes differ from the definition's.
    pub pack: usize,
    pub location: Location,
}

/// A handler of `before` or `on`.
pub(crate) struct EventHandler {
    pub event: usize,
    pub before: bool,
    /// Its place in the event's `heard_by`; `None` if it hears the event whoever is in it.
    pub role: Option<usize>,
    pub handler: Handler,
}

#[derive(Default)]
pub(crate) enum Stats {
    #[default]
    None,
    /// With the call that gave it.
    Table(Value, Location),
    Function(Handler),
}

pub(crate) enum Every {
    Ticks(u64),
    Param(Arc<str>),
    Function(Handler),
}

/// A definition's own table, then those of its overrides.
type Layers<'a> = Vec<&'a Statement>;

pub(super) fn read_all(
    program: &mut Compiled,
    statements: &[Statement],
    problems: &mut Vec<Diagnostic>,
) {
    let mut layers: BTreeMap<String, Layers> = BTreeMap::new();
    for statement in statements
        .iter()
        .filter(|it| matches!(it.verb, Verb::Bonus | Verb::Rule))
    {
        if let Err(problem) = add_definition(program, &mut layers, statement) {
            problems.push(problem.at(statement.location.clone()));
        }
    }
    for statement in statements.iter().filter(|it| it.verb == Verb::Override) {
        match layers.get_mut(&program.full_name(&statement.name, statement.pack)) {
            Some(layers) => layers.push(statement),
            None => problems.push(
                Diagnostic::unknown("bonus or rule", &statement.name, layers.keys())
                    .at(statement.location.clone()),
            ),
        }
    }
    let mut definitions: Vec<_> = layers
        .iter()
        .map(|(name, layers)| reader::read(program, name, layers))
        .collect();
    definitions.sort_by(|a, b| (a.priority, a.pack, &a.name).cmp(&(b.priority, b.pack, &b.name)));
    program.by_name = definitions
        .iter()
        .enumerate()
        .map(|(at, it)| (it.name.to_string(), at))
        .collect();
    let is_of_house = |index: &usize| definitions[*index].home == Home::House;
    program.house_bonuses = (0..definitions.len()).filter(is_of_house).collect();
    program.has_auto = (definitions.iter().flat_map(|it| &it.cast)).any(|it| it.auto.is_some());
    program.definitions = definitions;
    index_old_names(program, problems);
    let clashes: Vec<_> = layers
        .iter()
        .flat_map(|(name, layers)| super::lints::clashing_overrides(program, name, &layers[1..]))
        .collect();
    program.lints.extend(clashes);
}

fn index_old_names(program: &mut Compiled, problems: &mut Vec<Diagnostic>) {
    for (index, definition) in program.definitions.iter().enumerate() {
        for old in &definition.was {
            let on_its_line = |it| program.blame(it, &definition.location, &["was"]);
            if program.by_name.contains_key(old) {
                let warning = format!("`was` carries nothing over while `{old}` is still defined");
                let warning =
                    on_its_line(Diagnostic::warning(warning).help("remove one of the two"));
                program.warnings.push(program.packs.quote(warning));
            } else if let Some(rival) = program.renamed.get(old).filter(|it| **it != index) {
                let help = format!(
                    "`{}` says so too; only one can take over its state",
                    program.definitions[*rival].name
                );
                problems.push(on_its_line(
                    Diagnostic::error(format!("two definitions say that they were `{old}`"))
                        .help(help),
                ));
            } else {
                program.renamed.insert(old.clone(), index);
            }
        }
    }
}

fn add_definition<'a>(
    program: &Compiled,
    layers: &mut BTreeMap<String, Layers<'a>>,
    statement: &'a Statement,
) -> Result<(), Diagnostic> {
    names::check(&statement.name)?;
    let layers = layers
        .entry(program.full_name(&statement.name, statement.pack))
        .or_default();
    if let Some(first) = layers.first() {
        let help = format!("the first is at {}; rename one of them", first.location);
        return Err(Diagnostic::error(format!("`{}` is defined twice", statement.name)).help(help));
    }
    layers.push(statement);
    Ok(())
}

impl Definition {
    pub fn is_rule(&self) -> bool {
        self.home == Home::Match
    }

    pub fn has_tag_among<T: AsRef<str>>(&self, mut tags: impl Iterator<Item = T>) -> bool {
        let own = |tag: &str| self.tags.binary_search_by(|it| (**it).cmp(tag)).is_ok();
        !self.tags.is_empty() && tags.any(|it| own(it.as_ref()))
    }

    /// Checks that a unit or a house can hold it.
    pub fn must_suit(&self, home: Home) -> Result<(), Diagnostic> {
        self.must_be_bonus("held")?;
        let (is, help) = match self.home {
            own if own == home => return Ok(()),
            Home::House => (
                "a house's",
                "name the house in place of the unit, as by `unit.house`",
            ),
            _ => ("a unit's", "give it `of = \"house\"` to make it a house's"),
        };
        Err(Diagnostic::error(format!("`{}` is {is} bonus", self.name)).help(help))
    }

    pub fn in_use(&self) -> bool {
        !self.left_out && (self.enabled.is_some() || self.uses.iter().any(Use::is_grant))
    }

    /// One that is not in use may have been written for another host, whose words this one lacks.
    /// In `std` those can be any words; elsewhere only standard ones, so that misspellings show.
    pub(super) fn problems_to_report(&self) -> impl Iterator<Item = Diagnostic> {
        self.problems.iter().filter_map(|problem| {
            let at = problem.location.as_deref();
            match (problem.detail.kind, problem.unknown_name()) {
                (ErrorKind::UnknownWord, Some(name)) if at.is_some_and(|at| at.pack == "std") => {
                    self.lacking(not_offered("word", name).or_at(at.cloned()), "needs")
                }
                (ErrorKind::NotOffered, _) => self.lacking(problem.clone(), "needs"),
                _ => Some(problem.clone()),
            }
        })
    }

    /// Adds to the complaint about a word what has put this in use. `None` if nothing has.
    pub(super) fn lacking(&self, problem: Diagnostic, needs: &str) -> Option<Diagnostic> {
        let grant = self.uses.iter().find(|it| it.is_grant());
        let enabled = self.enabled.as_ref().map(|(_, at)| ("enable", at));
        let (call, at) = enabled.or(grant.map(|it| ("grant", &it.location)))?;
        let name = &self.name;
        let help = format!("`{name}` {needs} it: do without that, or without the `{call}` at {at}");
        self.in_use().then(|| problem.help(help))
    }

    /// All its functions that are passed `self`.
    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        let stats = match &self.stats {
            Stats::Function(handler) => Some(handler),
            _ => None,
        };
        let every = match &self.every {
            Some(Every::Function(handler)) => Some(handler),
            _ => None,
        };
        (self.event_handlers.iter().map(|it| &it.handler))
            .chain(self.timers.iter().map(|it| &it.1))
            .chain((self.cast.iter()).flat_map(Cast::handlers))
            .chain(
                [self.tick.as_ref(), self.progress.as_ref(), stats, every]
                    .into_iter()
                    .flatten(),
            )
    }

    /// The name under which its state is stored: its own, or else the first old one that `is_stored`.
    pub fn stored_name(&self, is_stored: impl Fn(&str) -> bool) -> Option<&str> {
        let mut names = [&*self.name]
            .into_iter()
            .chain(self.was.iter().map(String::as_str));
        names.find(|name| is_stored(name))
    }

    /// Whether it has a function that must run again when its state changes.
    pub fn follows_state(&self) -> bool {
        matches!(self.stats, Stats::Function(_)) || matches!(self.every, Some(Every::Function(_)))
    }

    pub fn must_be_bonus(&self, done: &str) -> Result<(), Diagnostic> {
        if !self.is_rule() {
            return Ok(());
        }
        let help = format!(
            "switch a rule on or off with `enable(\"{0}\")` or `disable(\"{0}\")`",
            self.name
        );
        Err(Diagnostic::error(format!(
            "`{}` is a rule, and only a bonus can be {done}",
            self.name
        ))
        .help(help))
    }

    pub fn timer(&self, name: &str) -> Result<usize, Diagnostic> {
        let known = || self.timers.iter().map(|(known, _)| &**known);
        let help = || format!("define it: `timers = {{ {name} = function(self) ... end }}`");
        let unknown = || Diagnostic::unknown("timer", name, known()).or_help(help);
        known().position(|it| it == name).ok_or_else(unknown)
    }

    pub fn handler_for(&self, event: crate::core::vocabulary::EventId) -> Option<&Handler> {
        self.event_handlers
            .iter()
            .find(|heard| heard.event == event.0)
            .map(|heard| &heard.handler)
    }

    /// Checks that each of these params exists and keeps its type. Gives them as a table.
    pub fn check_params(&self, with: &Value) -> Result<Table, Diagnostic> {
        let entries = with.named("`with`").map_err(|it| it.under("with"))?;
        for &(name, value) in &entries {
            self.check_param(name, value)?;
        }
        Ok(entries
            .into_iter()
            .map(|(name, value)| (name, value.clone()))
            .collect())
    }

    pub fn check_param(&self, name: &str, value: &Value) -> Result<(), Diagnostic> {
        let default = self.params.get(name);
        if default.is_nil() {
            return Err(self.unknown_param(name));
        }
        // `false` stands for "not given", so it gives way to any type.
        if default.wording() != value.wording() && *default != Value::Bool(false) {
            let error = value.mismatch(&format!("the param `{name}`"), default.wording());
            return Err(error.under(name));
        }
        if matches!(&self.every, Some(Every::Param(period)) if **period == *name)
            && *value != Value::Bool(false)
        {
            let what = format!("the param `{name}`, which `every` names,");
            check_period(value, &what).map_err(|it| it.under(name))?;
        }
        Ok(())
    }

    /// Those of some params, given under other code, that it still has a place for.
    pub fn fitting(&self, with: &Table) -> Table {
        let fit = with
            .iter()
            .filter(|(key, it)| self.check_param(&key.to_string(), it).is_ok());
        fit.map(|(key, it)| (key.clone(), it.clone())).collect()
    }

    pub fn unknown_param(&self, name: &str) -> Diagnostic {
        let known = self.params.iter().map(|(known, _)| known.to_string());
        let none = || format!("`{}` has no params", self.name);
        Diagnostic::unknown("param", name, known).or_help(none)
    }
}

fn check_period(value: &Value, what: &str) -> Result<u64, Diagnostic> {
    match value.as_whole() {
        Some(..1) => Err(Diagnostic::error(format!("{what} must be at least 1 tick"))),
        _ => value.duration(what),
    }
}
