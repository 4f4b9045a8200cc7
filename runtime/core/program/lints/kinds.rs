//! What each expression of a script is, where that is certain.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::doubts;
use super::roles::Roles;
use crate::core::program::{Compiled, Member};
use crate::core::sandbox::outline::{Form, Origin, Outline};
use crate::core::vocabulary::{Base, Entry, EntryKind, Field, Shape};
use crate::packs::value::Value;

/// Indices of definitions, of which it belongs to one.
pub(super) type Definitions = Rc<BTreeSet<usize>>;

pub(super) fn only(definition: usize) -> Definitions {
    Rc::new([definition].into())
}

/// A function in a loop may serve thousands, so they are not copied for each one more.
fn joined(mut some: Definitions, more: &Definitions) -> Definitions {
    if some != *more {
        Rc::make_mut(&mut some).extend(more.iter());
    }
    some
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind<'a> {
    Unknown,
    /// A `unit`, `house`, `type` or `world`.
    Handle(&'static str),
    ListOf(&'static str),
    This(Definitions),
    /// What `unit:bonus` gives.
    Held(Definitions),
    Params(Definitions),
    State(Definitions),
    /// One of these events, each with whether it is heard `before`.
    Event(BTreeSet<(usize, bool)>),
    /// `settings`, `packs`, or a library such as `math`.
    Global(&'a str),
    /// A part of `world.data`.
    Data(&'a Value),
    /// A table among the defaults of `params` or `state`, with what to call its keys.
    Declared(&'static str, &'a Value),
    /// The table that this query gives.
    Answer(&'a str),
    /// A field or a query by its name in the vocabulary, or `cause`.
    Member(&'a str),
    /// An event's field that holds a string.
    Text(&'a Field),
    /// What a command gives.
    Nothing(&'a str),
}

impl Kind<'_> {
    /// What a value is that may be either.
    pub fn or(self, other: &Self) -> Self {
        match (self, other) {
            (Self::This(some), Self::This(more)) => Self::This(joined(some, more)),
            (Self::Params(some), Self::Params(more)) => Self::Params(joined(some, more)),
            (Self::State(some), Self::State(more)) => Self::State(joined(some, more)),
            (Self::Event(mut some), Self::Event(more)) => {
                some.extend(more);
                Self::Event(some)
            }
            (one, other) if one == *other => one,
            _ => Self::Unknown,
        }
    }

    fn of_shape(shape: Shape) -> Option<Self> {
        let owner = match shape.base {
            Base::Unit => "unit",
            Base::House => "house",
            Base::Type => "type",
            _ => return None,
        };
        Some(if shape.list {
            Self::ListOf(owner)
        } else {
            Self::Handle(owner)
        })
    }
}

/// One file of a pack, with the kind of each node.
pub(super) struct Script<'a> {
    pub program: &'a Compiled,
    pub pack: usize,
    pub file: &'a str,
    pub outline: &'a Outline,
    pub roles: Roles<'a>,
    pub kinds: Vec<Kind<'a>>,
    /// By node: whether a `pcall` around it is ready for it to fail.
    pub is_protected: Vec<bool>,
    /// By node: see [`doubts::may_be_replaced`].
    pub may_be_replaced: Vec<bool>,
    may_be_filled: Vec<bool>,
    /// By local: what a parameter is passed.
    passed: BTreeMap<usize, Kind<'a>>,
    /// The globals that the pack sets itself.
    replaced: &'a BTreeSet<&'a str>,
}

/// By node: whether it is inside one of these functions.
pub(super) fn inside(outline: &Outline, functions: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut marks = vec![false; outline.nodes.len()];
    for function in functions {
        if let Form::Function { start, .. } = outline.nodes[function].form {
            marks[start..function].fill(true);
        }
    }
    marks
}

/// How many helpers deep an argument's kind is followed.
pub(super) const PASSES: usize = 4;

impl<'a> Script<'a> {
    pub fn new(
        program: &'a Compiled,
        pack: usize,
        file: &'a str,
        outline: &'a Outline,
        replaced: &'a BTreeSet<&'a str>,
    ) -> Self {
        let protected =
            (0..outline.nodes.len()).filter_map(|at| match outline.global_call(at)? {
                ("pcall" | "xpcall", [function, ..]) => Some(outline.source_of(*function)),
                _ => None,
            });
        let mut script = Self {
            program,
            pack,
            file,
            outline,
            roles: Roles::find(program, pack, file, outline),
            kinds: vec![Kind::Unknown; outline.nodes.len()],
            is_protected: inside(outline, protected),
            may_be_replaced: doubts::may_be_replaced(outline),
            may_be_filled: doubts::may_be_filled(outline),
            passed: BTreeMap::new(),
            replaced,
        };
        for _ in 0..PASSES {
            script.passed = script.parameters();
            script.infer(0..outline.nodes.len());
        }
        script
    }

    fn infer(&mut self, nodes: Range<usize>) {
        nodes.for_each(|node| self.kinds[node] = self.kind(node));
    }

    /// The kinds of the nodes of a function's `body` in one call, which passes these to its parameters.
    pub fn in_call(
        &mut self,
        body: Range<usize>,
        passed: impl Iterator<Item = (usize, Kind<'a>)>,
    ) -> Vec<Kind<'a>> {
        let replace = |(local, kind)| {
            (
                local,
                self.passed.insert(local, kind).unwrap_or(Kind::Unknown),
            )
        };
        let usual: Vec<_> = passed.map(replace).collect();
        let mut kinds = self.kinds[body.clone()].to_vec();
        self.infer(body.clone());
        self.passed.extend(usual);
        self.kinds[body].swap_with_slice(&mut kinds);
        kinds
    }

    pub fn member(&self, owner: &str, key: &str) -> Option<&'a Member> {
        let mut members = self.program.words.members.iter();
        members.find(|it| (it.entry.owner(), it.entry.member()) == (owner, key))
    }

    /// The name of one of these events, if each has this field and the game passes it in none.
    pub fn withholds(&self, events: &BTreeSet<(usize, bool)>, key: &str) -> Option<&'a str> {
        let mut entries = events.iter().map(|it| &self.program.events[it.0].entry);
        let first = entries.clone().next()?;
        let is_withheld = |it: &Entry| it.field(key).is_some_and(|at| at >= it.passed);
        entries.all(is_withheld).then_some(&first.name)
    }

    /// By local: what a handler is passed, and what a local function is passed at all its calls.
    fn parameters(&self) -> BTreeMap<usize, Kind<'a>> {
        let (outline, mut given) = (self.outline, BTreeMap::<usize, Kind>::new());
        let mut pass = |function: usize, argument: &dyn Fn(usize) -> Option<Kind<'a>>| {
            let Form::Function { parameters, .. } = outline.value(function) else {
                return;
            };
            for (place, local) in parameters.iter().enumerate() {
                let kind = argument(place).unwrap_or(Kind::Unknown);
                let kind = given.remove(local).map_or(kind.clone(), |it| it.or(&kind));
                given.insert(*local, kind);
            }
        };
        for (function, role) in &self.roles.0 {
            pass(*function, &|place| role.parameters.get(place)?.clone());
        }
        for node in &outline.nodes {
            if let Form::Call { callee, args, .. } = &node.form {
                pass(*callee, &|place| {
                    Some(self.kinds[*args.get(place)?].clone())
                });
                if let (Some("sort"), [list, order]) =
                    (doubts::table_function(outline, *callee), &args[..])
                {
                    pass(*order, &|_| self.item_of(*list));
                }
            }
        }
        given
    }

    fn item_of(&self, list: usize) -> Option<Kind<'a>> {
        match self.kinds[list] {
            Kind::ListOf(owner) => Some(Kind::Handle(owner)),
            _ => None,
        }
    }

    fn kind(&self, node: usize) -> Kind<'a> {
        let kinds = &self.kinds;
        let kind = match &self.outline.nodes[node].form {
            Form::Global(name) if !self.replaced.contains(name.as_str()) => match name.as_str() {
                "world" => Some(Kind::Handle("world")),
                "settings" | "packs" | "math" | "string" | "table" | "coroutine" => {
                    Some(Kind::Global(name))
                }
                _ => None,
            },
            Form::Local(local) => match self.outline.locals[*local].origin {
                Origin::Value(value) => Some(kinds[value].clone()),
                Origin::ItemOf(list) => self.item_of(list),
                Origin::Parameter => self.passed.get(local).cloned(),
                Origin::Unknown => None,
            },
            Form::Index { of, key: None } => self.item_of(*of),
            Form::Index { of, key: Some(key) } => self.field(&kinds[*of], key),
            Form::Call { callee, args, .. } => self.result(&kinds[*callee], args),
            Form::Choice(nodes) => {
                (nodes.iter().map(|it| kinds[*it].clone())).reduce(|a, b| a.or(&b))
            }
            _ => None,
        };
        let is_stale = |it: &Kind| matches!(it, Kind::ListOf(_)) && self.may_be_filled[node];
        kind.filter(|it| !is_stale(it)).unwrap_or(Kind::Unknown)
    }

    fn field(&self, of: &Kind<'a>, key: &str) -> Option<Kind<'a>> {
        let declared = |what, value: &'a Value| match value.is_table() {
            true => Kind::Declared(what, value),
            false => Kind::Unknown,
        };
        let definitions = &self.program.definitions;
        match (of, key) {
            (Kind::Params(all), _) => (all.iter())
                .map(|it| declared("key of the param", definitions[*it].params.get(key)))
                .reduce(|a, b| a.or(&b)),
            (Kind::State(all), _) => (all.iter())
                .map(|it| declared("key of the state", definitions[*it].state.get(key)))
                .reduce(|a, b| a.or(&b)),
            (Kind::Declared(what, table), _) => Some(declared(what, table.get(key))),
            (Kind::Handle("world"), "data") => Some(Kind::Data(&self.program.data)),
            (Kind::Handle(owner), _) => {
                let entry = &self.member(owner, key)?.entry;
                let handle = Kind::of_shape(entry.shape).filter(|_| entry.kind == EntryKind::Field);
                handle.or(Some(Kind::Member(&entry.name)))
            }
            (Kind::This(_), "unit") => Some(Kind::Handle("unit")),
            (Kind::This(_), "borrowers") => Some(Kind::ListOf("unit")),
            (Kind::This(_), "house") => Some(Kind::Handle("house")),
            (Kind::This(all) | Kind::Held(all), "params") => Some(Kind::Params(all.clone())),
            (Kind::This(all) | Kind::Held(all), "state") => Some(Kind::State(all.clone())),
            (Kind::Event(_), "cause") => Some(Kind::Member("cause")),
            (Kind::Event(events), _) => {
                let entries = events
                    .iter()
                    .map(|(event, _)| &self.program.events[*event].entry);
                let fields = entries.filter_map(|it| it.fields.get(it.field(key)?));
                (fields.map(|it| Kind::of_shape(it.shape).unwrap_or(Kind::Text(it))))
                    .reduce(|a, b| a.or(&b))
            }
            (Kind::Data(data), _) => Some(data.get(key))
                .filter(|it| it.is_table())
                .map(Kind::Data),
            _ => None,
        }
    }

    fn result(&self, callee: &Kind<'a>, args: &[usize]) -> Option<Kind<'a>> {
        let Kind::Member(name) = callee else {
            return None;
        };
        let entry = &self.program.words.member(name).ok()?.entry;
        match entry.kind {
            EntryKind::Command => Some(Kind::Nothing(name)),
            _ if entry.builtin && entry.member() == "bonus" => {
                let bonus = self.outline.text(*args.get(1)?)?;
                Some(Kind::Held(only(
                    self.program.definition(bonus, Some(self.pack)).ok()?,
                )))
            }
            _ if entry.shape.base == Base::Table && !entry.shape.list => Some(Kind::Answer(name)),
            _ => Kind::of_shape(entry.shape),
        }
    }
}
