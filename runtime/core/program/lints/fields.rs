//! The globals and fields that a script reads and sets.

use std::collections::BTreeSet;

use super::code::Checker;
use super::kinds::{Definitions, Kind};
use crate::core::program::declare::visible;
use crate::core::program::{Home, SELF_KEYS, TargetKind, cannot_set};
use crate::core::sandbox::outline::{Form, Usage};
use crate::core::sandbox::{KEEP_IN_STATE, unknown_global};
use crate::packs::error::{Diagnostic, ErrorKind, did_you_mean, near_miss};
use crate::packs::value::{Table, Value};

pub(super) fn keys(table: &Table) -> impl Iterator<Item = String> {
    table.iter().map(|(key, _)| key.to_string())
}

impl<'a> Checker<'a> {
    pub fn global(&mut self, node: usize, name: &str) {
        let (env, outline) = (
            &self.script.program.environments[self.script.pack],
            self.script.outline,
        );
        let exists = env.raw_get(name).is_ok_and(|it: mlua::Value| !it.is_nil());
        let unknown = || {
            unknown_global(
                env,
                name,
                outline
                    .locals
                    .iter()
                    .map(|it| it.name.as_str())
                    .filter(|it| *it != name),
            )
        };
        match self.usage(node) {
            Usage::Set(_) if self.in_handler[node] => {
                let mut problem = Diagnostic::error(format!(
                    "a handler cannot set the global `{name}`{KEEP_IN_STATE}"
                ));
                let locals = outline.locals.iter().map(|it| it.name.as_str());
                problem.help = near_miss(name, locals).map(did_you_mean);
                self.report(node, problem);
            }
            _ if exists || self.names.set_globals.contains(name) => {}
            Usage::Opened if !self.probed.contains(name) => self.report(node, unknown()),
            _ => self.warn(node, unknown()),
        }
    }

    pub fn index(&mut self, node: usize, of: usize, key: Option<&str>) {
        let (program, Some(key)) = (self.script.program, key) else {
            return;
        };
        if let Usage::Set(value) = self.usage(node) {
            self.assignment(node, of, key, value);
        }
        let (pack, lexicon) = (program.pack(self.script.pack), self.lexicon);
        match self.kind(of) {
            Kind::Handle(owner) if !matches!(self.usage(node), Usage::Set(_)) => {
                self.member(node, owner, key)
            }
            Kind::This(owners)
                if key == "unit"
                    && matches!(self.usage(node), Usage::Opened)
                    && (owners.iter()).all(|it| program.definitions[*it].home == Home::House) =>
            {
                let problem = Diagnostic::error("`self.unit` is nil in a house's bonus");
                self.report(
                    node,
                    problem.help("use `self.house`, or a unit of the event"),
                );
            }
            Kind::This(_) if !matches!(self.usage(node), Usage::Set(_)) => {
                self.one_of(node, "field of `self`", key, SELF_KEYS)
            }
            Kind::Held(_) => self.one_of(node, "field of a bonus", key, ["params", "state"]),
            Kind::Params(owners) => {
                let mut owners = owners.iter().map(|it| &program.definitions[*it]);
                if owners.clone().all(|it| it.params.get(key).is_nil()) {
                    (owners.next().into_iter())
                        .for_each(|it| self.report(node, it.unknown_param(key)));
                }
            }
            Kind::State(owners) => self.state_key(node, &owners, key),
            Kind::Event(events) => {
                self.field_of_cast(node, of, key);
                let entries = || {
                    events
                        .iter()
                        .map(|(event, _)| &program.events[*event].entry)
                };
                let known = entries()
                    .flat_map(|it| &it.fields)
                    .map(|it| it.name.as_str());
                let what = entries().next().map(|it| format!("`{}` field", it.name));
                self.one_of(
                    node,
                    &what.unwrap_or_default(),
                    key,
                    known.chain(["cause", "cancel"]),
                );
                let is_early = |(event, before): &(usize, bool)| {
                    let entry = &program.events[*event].entry;
                    *before
                        && entry
                            .field(key)
                            .is_some_and(|at| entry.fields[at].afterwards)
                };
                if let Some(event) = self.script.withholds(&events, key) {
                    // Where that would fail, it is a need: see `needs`.
                    if !matches!(self.usage(node), Usage::Opened | Usage::Set(_)) {
                        let problem = format!("`{key}` of `{event}` is always nil in this game");
                        self.warn(node, Diagnostic::warning(problem));
                    }
                } else if events.iter().all(is_early) {
                    let problem =
                        Diagnostic::warning(format!("`{key}` is always nil in a `before` handler"));
                    self.warn(
                        node,
                        problem.help("it is known only afterwards: read it in `on`"),
                    );
                } else if key == "cancel" && events.iter().all(|(_, before)| !before) {
                    let problem = Diagnostic::error(
                        "an `on` handler cannot cancel its event: it has happened",
                    );
                    self.is_guess = self.usage(node) != Usage::Opened;
                    self.report(node, problem.help("cancel it in `before`"));
                }
            }
            Kind::Global("settings") => {
                let known = || visible(&program.packs, pack).map(|it| it.settings());
                if !self.awaits_absent() && !known().any(|it| it.contains_key(key)) {
                    let known = known().flat_map(|it| it.keys());
                    self.report(node, Diagnostic::unknown("setting", key, known));
                }
            }
            Kind::Global("packs") if program.packs.get(key).is_some_and(|it| it.name() == key) => {}
            Kind::Global("packs") if !pack.text("mod.toml").is_some_and(|it| it.contains(key)) => {
                self.near_miss(node, "pack", key, program.packs.iter().map(|it| it.name()));
            }
            Kind::Global("packs") => {}
            Kind::Global(library) => self.library(node, library, key),
            Kind::Member("type.tags") => self.near_miss_in(node, "tag", key, &lexicon.tags),
            Kind::Member("type.props") => self.near_miss_in(node, "prop", key, &lexicon.props),
            Kind::Declared(_, table) | Kind::Data(table) if !table.get(key).is_nil() => {}
            // Other keys may be given by a tuning or a handler.
            Kind::Declared(what, Value::Table(table)) if !self.names.own_keys.contains(key) => {
                self.near_miss(node, what, key, keys(table))
            }
            Kind::Data(Value::Table(data)) => {
                self.near_miss(node, "key of the data", key, keys(data))
            }
            _ => {}
        }
    }

    /// Reports a name that is not `known`.
    pub fn one_of<T: AsRef<str>>(
        &mut self,
        node: usize,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = T>,
    ) {
        let known: Vec<_> = known.into_iter().collect();
        if known.iter().all(|it| it.as_ref() != name) {
            self.report(node, Diagnostic::unknown(what, name, known));
        }
    }

    fn member(&mut self, node: usize, owner: &str, key: &str) {
        let words = &self.script.program.words;
        // Whether a word that the game lacks matters depends on who holds the bonus: see `needs`.
        if !words.vocabulary.withholds(&format!("{owner}.{key}")) {
            let members = words.members.iter().filter(|it| it.entry.owner() == owner);
            self.one_of(
                node,
                &format!("{owner} field"),
                key,
                members.map(|it| it.entry.member()),
            );
        }
    }

    fn library(&mut self, node: usize, name: &str, key: &str) {
        let env = &self.script.program.environments[self.script.pack];
        let Ok(library) = env.raw_get::<mlua::Table>(name) else {
            return;
        };
        let known = library.pairs::<String, mlua::Value>().flatten();
        let known: Vec<_> = known.map(|(key, _)| key).collect();
        if known.iter().any(|it| it == key) {
            return;
        }
        let problem = Diagnostic::unknown(&format!("member of `{name}`"), key, known);
        match self.usage(node) {
            Usage::Opened => self.note(node, problem, Some(ErrorKind::Nil), true),
            // As in `table.create or fallback`.
            Usage::Tested => {}
            _ => self.warn(node, problem),
        }
    }

    /// A key need not be declared, so a near miss is odd only if one of the two is not both set and read.
    fn state_key(&mut self, node: usize, owners: &Definitions, key: &str) {
        let states = owners
            .iter()
            .map(|it| &self.script.program.definitions[*it].state);
        if states.clone().any(|it| !it.get(key).is_nil()) {
            return;
        }
        let declared = states.flat_map(|it| it.named("").unwrap_or_default());
        let (tables, plain): (Vec<_>, Vec<_>) = declared.partition(|it| it.1.is_table());
        let mut known: Vec<_> = tables.iter().chain(&plain).map(|it| it.0).collect();
        let (set, read) = (&self.names.own_keys, &self.names.read_keys);
        let is_working = |key: &str| self.names.assigned_keys.contains(key) && read.contains(key);
        if set.contains(key) && read.contains(key) {
            // A table changes without being assigned to.
            let tables = BTreeSet::from_iter(tables.iter().map(|it| it.0));
            known.retain(|it| !(is_working(it) || tables.contains(it) && read.contains(it)));
            return self.near_miss(node, "key of the state", key, known);
        }
        let working = || {
            let mut seen = BTreeSet::new();
            (self
                .state_keys()
                .filter(|it| is_working(it) && seen.insert(*it)))
            .collect()
        };
        let working = self.working_keys.get_or_init(working).clone();
        let others = working.iter().copied().filter(|it| *it != key);
        self.near_miss(
            node,
            "key of the state",
            key,
            known.into_iter().chain(others),
        );
    }

    /// What a cast's `run` is passed has only the fields for its own kind of target.
    fn field_of_cast(&mut self, node: usize, of: usize, key: &str) {
        let (program, script) = (self.script.program, &self.script);
        let Some((function, role)) = script.roles.0.range(node..).next() else {
            return;
        };
        let is_inside = matches!(script.outline.nodes[*function].form, Form::Function { start, .. } if start <= of);
        let (true, Some(Kind::This(owners))) = (is_inside && role.is_of_cast, &role.parameters[0])
        else {
            return;
        };
        let mut kinds = owners
            .iter()
            .filter_map(|it| Some(program.definitions[*it].cast.as_ref()?.target));
        let Some(kind) = kinds.next().filter(|first| kinds.all(|it| it == *first)) else {
            return;
        };
        let help = match (key, kind) {
            ("target" | "x" | "y", TargetKind::None) => {
                "say what it is aimed at, such as `target = \"enemy\"`"
            }
            ("target", TargetKind::Point) => "a point arrives as `cast.x` and `cast.y`",
            ("x" | "y", TargetKind::Unit | TargetKind::Ally | TargetKind::Enemy) => {
                "read `cast.target.x` and `cast.target.y`"
            }
            _ => return,
        };
        let problem = format!(
            "`{key}` is always nil in a cast whose `target` is `{}`",
            kind.name()
        );
        self.warn(node, Diagnostic::warning(problem).help(help));
    }

    fn state_keys(&self) -> impl Iterator<Item = &'a str> {
        (self.script.outline.nodes.iter()).filter_map(|node| match &node.form {
            Form::Index { of, key } if matches!(self.script.kinds[*of], Kind::State(_)) => {
                key.as_deref()
            }
            _ => None,
        })
    }

    fn assignment(&mut self, node: usize, of: usize, key: &str, value: Option<usize>) {
        let (program, mut is_sure) = (self.script.program, true);
        let problem = match self.kind(of) {
            Kind::Handle(owner) => cannot_set(owner, key, self.script.member(owner, key).is_some()),
            Kind::This(_) if key != "state" => cannot_set("self", key, false),
            Kind::Answer(query) => {
                let problem = format!("`{key}` cannot be set: what `{query}` gives is read-only");
                Diagnostic::error(problem).help("change a copy, made with `table.clone`")
            }
            Kind::Unknown
                if self.script.member("unit", key).is_some()
                    && !matches!(self.script.outline.value(of), Form::Table { .. }) =>
            {
                is_sure = false;
                let help = "a unit changes only through commands, such as `unit:add_xp`; of a table, change a copy made with `table.clone`";
                Diagnostic::error(format!("`{key}` cannot be set: what holds it is read-only"))
                    .help(help)
            }
            Kind::Event(events) => {
                let fields = events.iter().filter_map(|(event, before)| {
                    let entry = &program.events[*event].entry;
                    Some((entry, &entry.fields[entry.field(key)?], *before))
                });
                match (
                    fields
                        .clone()
                        .find(|(_, field, before)| *before && field.writable),
                    fields.clone().next(),
                ) {
                    (Some((entry, field, _)), _) => {
                        return value
                            .into_iter()
                            .for_each(|it| self.argument(it, field, entry));
                    }
                    (_, Some((entry, field, _))) => {
                        let help = if field.writable {
                            "set it in a `before` handler"
                        } else {
                            "only fields marked writable can be set"
                        };
                        Diagnostic::error(format!("`{key}` of `{}` is read-only here", entry.name))
                            .help(help)
                    }
                    _ => return,
                }
            }
            _ => return,
        };
        self.note(node, problem, Some(ErrorKind::ReadOnly), is_sure);
    }
}
