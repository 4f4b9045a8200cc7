//! A running call's values as a debugger shows them: each in a few words, and opened into its parts.
//!
//! No metamethod of a script's runs here, and nothing is charged to the call.

use serde::{Deserialize, Serialize};

use super::handles::{EVENT, SELF};
use super::{Bridge, Scope};
use crate::core::program::export;
use crate::core::sandbox::luau::{Item, Slot};
use crate::core::state::Holder;
use crate::core::vocabulary::EntryKind;
use crate::packs::error::Diagnostic;
use crate::packs::value::{Table, Value};

const MOST_PARTS: usize = 1_000;
/// A table of more is not written out, which would take sorting it at every step.
const MOST_PARTS_IN_BRIEF: usize = 64;
const MOST_SPREAD: usize = 24;
const BRIEF_BYTES: usize = 120;
const LONGEST_STRING: usize = 2_000;

/// A value, and if it was opened its parts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shown {
    pub name: String,
    pub value: String,
    /// Such as `number` or `unit`.
    pub kind: String,
    pub has_parts: bool,
    pub parts: Vec<Shown>,
}

type Parts = Vec<(String, Slot)>;

fn quoted(text: &[u8], most: usize) -> String {
    let kept = String::from_utf8_lossy(&text[..text.len().min(most)]);
    format!("{kept:?}{}", if text.len() > most { "..." } else { "" })
}

fn is_name(text: &[u8]) -> bool {
    let is_letter = |it: &u8| it.is_ascii_alphanumeric() || *it == b'_';
    text.len() <= BRIEF_BYTES
        && text.first().is_some_and(|it| !it.is_ascii_digit())
        && text.iter().all(is_letter)
}

impl Scope<'_> {
    pub(super) fn show_results(
        &mut self,
        results: &[Slot],
        path: &[usize],
    ) -> Result<Shown, Diagnostic> {
        if let [only] = results {
            let mut shown = self.show(String::new(), *only);
            if shown.has_parts {
                let parts = self.parts(*only);
                shown.parts = self.show_among(parts, path)?.parts;
            }
            return Ok(shown);
        }
        let values = Vec::from_iter(results.iter().map(|it| self.brief(*it)));
        let numbered = (1..).map(|it| format!("[{it}]")).zip(results.to_vec());
        Ok(Shown {
            value: match results {
                [] => "nil".to_owned(),
                _ => values.join(", "),
            },
            ..self.show_among(numbered.collect(), path)?
        })
    }

    /// Opens what `path` leads to among some values.
    pub(super) fn show_among(
        &mut self,
        mut parts: Parts,
        path: &[usize],
    ) -> Result<Shown, Diagnostic> {
        for place in path {
            let part = parts.get(*place);
            parts = self.parts(
                part.ok_or_else(|| Diagnostic::error("it has no such part"))?
                    .1,
            );
        }
        let parts = parts.into_iter().map(|(name, it)| self.show(name, it));
        let parts = Vec::from_iter(parts);
        Ok(Shown {
            has_parts: !parts.is_empty(),
            parts,
            ..Shown::default()
        })
    }

    fn show(&mut self, name: String, slot: Slot) -> Shown {
        let item = self.stack.get(slot);
        let kind = match self.handle(item) {
            Some(Value::Unit(_)) => "unit",
            Some(Value::House(_)) => "house",
            Some(_) => "type",
            None => item.type_name(),
        };
        let value = match item {
            Item::Text(text) => quoted(text, LONGEST_STRING),
            _ => self.brief(slot),
        };
        Shown {
            name,
            has_parts: item.type_name() == "table" && value != "{}",
            value,
            kind: kind.to_owned(),
            parts: Vec::new(),
        }
    }

    /// A variable in a few words; or if it has a few named fields, each of those.
    pub(super) fn spread(&mut self, (name, slot): (String, Slot)) -> Vec<(String, String)> {
        let item = self.stack.get(slot);
        let fields = match item {
            Item::Table(address)
                if self.handle(item).is_none() && !self.is_large(slot, address) =>
            {
                self.entries(slot)
            }
            Item::Object(EVENT) => self.parts(slot),
            _ => Vec::new(),
        };
        let is_record = fields.iter().all(|it| is_name(it.0.as_bytes()));
        if !is_record || !(1..=MOST_SPREAD).contains(&fields.len()) {
            return vec![(name, self.brief(slot))];
        }
        let field = |(key, slot)| (format!("{name}.{key}"), self.written(slot, 1));
        fields.into_iter().map(field).collect()
    }

    pub(super) fn brief(&mut self, slot: Slot) -> String {
        self.written(slot, 2)
    }

    /// Tables are written out this many deep.
    fn written(&mut self, slot: Slot, depth: usize) -> String {
        let (view, item) = (self.call.view, self.stack.get(slot));
        match (self.handle(item), item) {
            (Some(Value::Unit(id)), _) => {
                format!("{}#{}", view.type_of(id).unwrap_or_default(), id.0)
            }
            (Some(Value::House(id)), _) => format!("house {}", view.houses[id.0 as usize].name),
            (Some(Value::Type(id)), _) => format!("type {id}"),
            (_, Item::Bool(flag)) => flag.to_string(),
            (_, Item::Number(number)) if number.abs() >= 1e21 => format!("{number:e}"),
            (_, Item::Number(number)) => number.to_string(),
            (_, Item::Text(text)) => quoted(text, BRIEF_BYTES / 2),
            (_, Item::Object(SELF)) if let Some(actor) = self.call.actor => {
                view.program.definitions[actor.definition].name.to_string()
            }
            (_, Item::Table(address)) if self.is_large(slot, address) => "{...}".to_owned(),
            (_, Item::Table(_) | Item::Object(_)) if depth == 0 => "{...}".to_owned(),
            (_, Item::Table(_) | Item::Object(_)) => self.written_out(slot, depth),
            _ => item.type_name().to_owned(),
        }
    }

    fn is_large(&self, table: Slot, address: usize) -> bool {
        let (stack, len, mut cursor) = (self.stack, self.stack.len(), 0);
        let is_large = (0..=MOST_PARTS_IN_BRIEF).all(|_| stack.next(table, &mut cursor));
        stack.truncate(len);
        let stored = self.scratch.unfilled.get(address).map(|it| &it.branch);
        is_large
            || stored.is_some_and(|it| it.list().len() + it.keyed().len() > MOST_PARTS_IN_BRIEF)
    }

    fn written_out(&mut self, table: Slot, depth: usize) -> String {
        let (len, mut text) = (self.stack.len(), String::new());
        for (place, (name, slot)) in (1..).zip(self.parts(table)) {
            if text.len() > BRIEF_BYTES {
                text += ", ...";
                break;
            }
            if self.stack.get(slot) == Item::Nil {
                continue;
            }
            text += if text.is_empty() { "" } else { ", " };
            if name != format!("[{place}]") {
                text += &format!("{name} = ");
            }
            text += &self.written(slot, depth - 1);
        }
        self.stack.truncate(len);
        match text.is_empty() {
            true => "{}".to_owned(),
            false => format!("{{ {text} }}"),
        }
    }

    /// Pushes the parts of a value, in the same order every time.
    fn parts(&mut self, slot: Slot) -> Parts {
        let item = self.stack.get(slot);
        match (self.unit_or_house(item), item, self.call.heard) {
            (Some(holder), ..) => self.parts_of_holder(&holder),
            (_, Item::Object(SELF), _) => {
                let names = ["name", "unit", "house", "params", "state"];
                let is_lent = (self.call.actor).is_some_and(|it| !it.params.lender.is_nil());
                let of_loan = ["source", "stacks"].into_iter().filter(|_| is_lent);
                self.read_all(names.into_iter().chain(of_loan), |scope, name| {
                    scope.read_self(scope.number_of(name.as_bytes()))
                })
            }
            (_, Item::Object(EVENT), Some(heard)) => self.read_all(heard.names(), |scope, name| {
                scope.read_event(scope.number_of(name.as_bytes()), || Some(name.as_bytes()))
            }),
            (_, Item::Table(_), _) => self.entries(slot),
            _ => Vec::new(),
        }
    }

    /// Those that `read` fails to push are left out.
    fn read_all<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        read: impl Fn(&mut Self, &'n str) -> Result<(), Diagnostic>,
    ) -> Parts {
        let read = |name: &'n str| {
            read(self, name).ok()?;
            Some((name.to_owned(), self.stack.top()))
        };
        names.filter_map(read).collect()
    }

    /// The fields of a unit or a house, and then all that it holds.
    fn parts_of_holder(&mut self, handle: &Value) -> Parts {
        let (view, holder) = (self.call.view, Holder::of(handle));
        let owner = holder.unit().map_or("house", |_| "unit");
        let fields = (view.program.words.members.iter())
            .filter(|it| it.entry.kind == EntryKind::Field && it.entry.owner() == owner);
        let ask = |it| view.ask(self.call.world, it, std::slice::from_ref(handle));
        let mut all =
            Vec::from_iter(fields.filter_map(|it| Some((it.entry.member(), ask(it).ok()?))));
        all.push(match holder {
            Holder::House(house) => ("units", view.members(house).collect()),
            _ => {
                let statuses = holder.unit().into_iter().flat_map(|it| view.statuses(it));
                ("statuses", statuses.collect())
            }
        });
        let meters = view.meters(holder);
        let meters = Table::from_iter(meters.iter().map(|it| (it.name.as_str(), it.value)));
        all.push(("meters", meters.into()));
        let bonuses = view.owners(holder).into_iter().filter_map(|owner| {
            let held = view.instance(owner)?;
            let params = ("params", Value::from(held.params.values.clone()));
            let both = Table::from_iter([params, ("state", held.state.to_value())]);
            Some((&*view.program.definitions[owner.definition].name, both))
        });
        all.push(("bonuses", Table::from_iter(bonuses).into()));
        let push = |(name, value): (&str, Value)| {
            export(self, &value, true).ok()?;
            Some((name.to_owned(), self.stack.top()))
        };
        all.into_iter().filter_map(push).collect()
    }

    /// Numbers come first, then names.
    fn entries(&mut self, table: Slot) -> Parts {
        let (stack, mut keys, mut cursor) = (self.stack, Vec::new(), 0);
        _ = self.fill_whole(table);
        while stack.next(table, &mut cursor) {
            let key = stack.top_two().0;
            let (number, name) = match stack.get(key) {
                Item::Text(text) if is_name(text) => {
                    (f64::MAX, String::from_utf8_lossy(text).into())
                }
                Item::Number(number) => (number, format!("[{}]", self.written(key, 0))),
                _ => (f64::INFINITY, format!("[{}]", self.written(key, 0))),
            };
            keys.push((number, name, cursor - 1));
            stack.drop_from(key);
        }
        keys.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
        let left_out = keys.len().saturating_sub(MOST_PARTS);
        let push =
            |(_, name, mut cursor)| stack.next(table, &mut cursor).then(|| (name, stack.top()));
        let mut parts = Vec::from_iter(keys.into_iter().take(MOST_PARTS).filter_map(push));
        if left_out > 0 {
            stack.push_number(left_out as f64);
            parts.push(("(more)".to_owned(), stack.top()));
        }
        parts
    }
}
