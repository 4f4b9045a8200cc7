//! The events of a program: the packs' own, the names they are heard by, and who listens.

use super::declare::{Statement, Verb};
use super::{Compiled, Home, names};
use crate::core::catalogue::{names as name_list, texts};
use crate::core::vocabulary::{Base, Entry, EntryKind, EventId, Field};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

pub(crate) struct Event {
    pub entry: Entry,
    /// For each of the entry's `heard_by`, the index of its field.
    pub roles: Vec<usize>,
    /// The fields that hold a house.
    pub houses: Vec<usize>,
    /// The fields that are cut after the last `before` handler.
    pub exact: Vec<usize>,
    /// For each of the entry's fields, the number of its key, if that has one.
    pub keys: Vec<Option<u32>>,
    /// For `on` and then `before`.
    pub handlers: [Handlers; 2],
    /// For `on` and then `before`: the rules that are on and have such a handler.
    pub rules: [Vec<usize>; 2],
}

/// By definition: the indices of its handlers for one event. It holds only the span from the first
/// definition that has any to the last, since thousands of events may each have a few.
#[derive(Default)]
pub(crate) struct Handlers {
    first: usize,
    span: Vec<smallvec::SmallVec<[u32; 2]>>,
}

impl Handlers {
    /// Definitions come in their order.
    fn add(&mut self, definition: usize, handler: usize) {
        if self.span.is_empty() {
            self.first = definition;
        }
        let place = definition - self.first;
        self.span.resize(place + 1, Default::default());
        self.span[place].push(handler as u32);
    }
}

impl std::ops::Index<usize> for Handlers {
    type Output = [u32];

    #[inline]
    fn index(&self, definition: usize) -> &[u32] {
        (self.span.get(definition.wrapping_sub(self.first))).map_or(&[], |it| it)
    }
}

impl Event {
    fn new(entry: Entry) -> Self {
        let roles = entry
            .heard_by
            .iter()
            .filter_map(|(field, _)| entry.field(field))
            .collect();
        let of = |base| {
            Vec::from_iter(
                (0..entry.fields.len()).filter(|at| entry.fields[*at].shape.base == base),
            )
        };
        Self {
            exact: of(Base::Exact),
            houses: of(Base::House),
            entry,
            roles,
            keys: Vec::new(),
            handlers: Default::default(),
            rules: Default::default(),
        }
    }

    /// Whether bonuses hear it by one name in these two roles.
    #[inline]
    pub fn share_a_name(&self, a: usize, b: usize) -> bool {
        a == b || self.entry.heard_by[a].1 == self.entry.heard_by[b].1
    }

    /// Each name that a handler may have for it, with the role that the name stands for.
    fn names(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        let roles = self
            .entry
            .heard_by
            .iter()
            .enumerate()
            .map(|(role, (_, name))| (name.as_str(), Some(role)));
        roles.chain([(self.entry.name.as_str(), None)])
    }
}

pub(super) fn declare(
    program: &mut Compiled,
    statements: &[Statement],
    problems: &mut Vec<Diagnostic>,
) {
    for entry in program.words.vocabulary.by_id(EntryKind::Event) {
        add(program, entry);
    }
    let mut declared: Vec<_> = statements
        .iter()
        .filter(|it| it.verb == Verb::Event)
        .collect();
    declared.sort_by_key(|statement| (statement.pack, &statement.name));
    for statement in declared {
        match read(program, statement) {
            Ok(entry) => add(program, entry),
            Err(problem) => problems.push(program.blame(problem, &statement.location, &[])),
        }
    }
}

fn add(program: &mut Compiled, entry: Entry) {
    let (event, index) = (Event::new(entry), program.events.len());
    for (name, _) in event.names() {
        (program.events_by_name.entry(name.to_owned())).or_insert(index);
    }
    program.events.push(event);
}

/// The event that is heard by this name. A pack's own hides the game's, so a game may add any.
fn find(program: &Compiled, name: &str, full: &str) -> Option<usize> {
    let found = [full, name].map(|it| program.events_by_name.get(it));
    found.into_iter().flatten().next().copied()
}

fn read(program: &Compiled, statement: &Statement) -> Result<Entry, Diagnostic> {
    let options = &statement.options;
    options.check_keys("an event", &["fields", "heard_by", "summary"])?;
    let full_name = |name: &str| {
        names::check(name).map_err(|it| it.under(name))?;
        let full = program.full_name(name, statement.pack);
        match program.events_by_name.contains_key(&full) {
            true => Err(
                Diagnostic::error(format!("there is already an event `{name}`"))
                    .under(name)
                    .help("choose another name"),
            ),
            false => Ok(full),
        }
    };
    let name = full_name(&statement.name)?;
    let mut fields = fields(options)?;
    let heard_by: Vec<(String, String)> = match options.get("heard_by") {
        // By default it is about the unit that emits it.
        Value::Nil => {
            if fields.iter().all(|field| field.name != "unit") {
                fields.push(Field::new("unit", "unit?")?);
            }
            vec![("unit".to_owned(), name.clone())]
        }
        table @ Value::Table(_) => {
            let role = |(field, heard): (&str, &Value)| match heard.as_text() {
                Some(heard) => Ok((field.to_owned(), full_name(heard)?)),
                None => {
                    let what = format!("`{field}` of `heard_by`");
                    Err(heard
                        .mismatch(&what, "the name it is heard by")
                        .under(field)
                        .under("heard_by"))
                }
            };
            table
                .named("`heard_by`")?
                .into_iter()
                .map(role)
                .collect::<Result<_, _>>()?
        }
        _ => texts(name_list(options, "heard_by")?.unwrap_or_default())
            .map(|field| (field.to_owned(), name.clone()))
            .collect(),
    };
    for field in &mut fields {
        field.writable = heard_by.iter().all(|(hearer, _)| *hearer != field.name);
    }
    let units = || {
        fields
            .iter()
            .filter(|it| matches!(it.shape.base, Base::Unit | Base::Any) && !it.shape.list)
            .map(|it| &it.name)
    };
    if let Some((missing, _)) = heard_by
        .iter()
        .find(|(hearer, _)| !units().any(|name| name == hearer))
    {
        return Err(Diagnostic::unknown("unit field", missing, units()));
    }
    let mut entry = Entry::event(&name, fields, heard_by);
    options
        .get("summary")
        .as_text()
        .unwrap_or_default()
        .clone_into(&mut entry.doc);
    Ok(entry)
}

/// A list of names, which may hold anything, or a table of names and types.
fn fields(options: &Value) -> Result<Vec<Field>, Diagnostic> {
    let mut typed = Vec::new();
    if let table @ Value::Table(_) = options.get("fields") {
        for (name, type_name) in table.named("`fields`")? {
            let expected = "a type's name, such as \"number\" or \"unit\"";
            let mismatch = || {
                type_name
                    .mismatch(&format!("the field `{name}`"), expected)
                    .under(name)
            };
            typed.push((name, type_name.as_text().ok_or_else(mismatch)?));
        }
    } else {
        typed.extend(
            texts(name_list(options, "fields")?.unwrap_or_default()).map(|name| (name, "any")),
        );
    }
    let field = |(name, type_name)| match name {
        "cause" | "cancel" => Err(
            Diagnostic::error(format!("every event has `{name}` already"))
                .under(name)
                .help("choose another name"),
        ),
        _ => Field::new(name, type_name),
    };
    typed.into_iter().map(field).collect()
}

/// The event and role that a handler's name stands for. No role means every unit's event.
pub(super) fn heard_as(
    program: &Compiled,
    name: &str,
    pack: usize,
    home: Home,
) -> Result<(usize, Option<usize>), Diagnostic> {
    let full = program.full_name(name, pack);
    if let Some(index) = find(program, name, &full) {
        let event = &program.events[index];
        let roles: Vec<_> = event
            .names()
            .filter(|(known, _)| *known == name || *known == full)
            .map(|(_, role)| role)
            .collect();
        let about_itself = EventId::TOLD.contains(&EventId(index));
        return match roles[..] {
            [.., None] if home == Home::Match || about_itself => Ok((index, None)),
            [None] if home == Home::House && !event.houses.is_empty() => Ok((index, None)),
            [] | [None] => {
                let other_names: Vec<_> = event
                    .entry
                    .heard_by
                    .iter()
                    .map(|(_, name)| format!("`{name}`"))
                    .collect();
                let help = match other_names.is_empty() {
                    true => "it is about no unit: use `rule` in place of `bonus`, and `enable` it"
                        .to_owned(),
                    false => format!("a bonus hears it as {}", other_names.join(" or ")),
                };
                Err(Diagnostic::error(format!("only a rule can hear `{name}`")).help(help))
            }
            [role, ..] => Ok((index, role)),
        };
    }
    let known = program.events.iter().flat_map(Event::names);
    Err(program
        .words
        .unknown("event", name, known.map(|(name, _)| name)))
}

/// Indexes every handler by its event.
pub(super) fn route(program: &mut Compiled) {
    for event in &mut program.events {
        let number = |it: &Field| program.vm.bound.keys.get(it.name.as_bytes()).copied();
        event.keys = event.entry.fields.iter().map(number).collect();
    }
    for (index, definition) in program.definitions.iter().enumerate() {
        for (at, heard) in definition.event_handlers.iter().enumerate() {
            let (event, phase) = (&mut program.events[heard.event], usize::from(heard.before));
            event.handlers[phase].add(index, at);
            if definition.is_rule()
                && definition.in_use()
                && event.rules[phase].last() != Some(&index)
            {
                event.rules[phase].push(index);
            }
        }
    }
}
