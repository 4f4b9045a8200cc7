//! Everything that a script can name: `api.toml`, joined with the game's own words.

use anyhow::Context;
use serde::Deserialize;

use crate::tools::battle::Tools;
use crate::{Entry, EntryKind, Field};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    #[serde(default)]
    pub classes: Vec<Class>,
    #[serde(skip)]
    pub stats: Vec<Entry>,
    #[serde(skip)]
    pub statuses: Vec<Entry>,
    #[serde(skip)]
    pub events: Vec<Entry>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Class {
    pub name: String,
    pub title: String,
    pub doc: String,
    /// What a call of a member begins with, such as `unit:`. Empty for a group of globals, and
    /// `None` for a table that scripts write.
    pub holder: Option<String>,
    pub members: Vec<Member>,
}

/// A field, a function or an argument.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Member {
    pub name: String,
    pub doc: String,
    /// In LuaCATS, with a final `?` if it is optional. Of a function, what it returns.
    #[serde(rename = "type")]
    pub type_name: String,
    pub args: Option<Vec<Member>>,
    /// The keys of an argument that is a table of named arguments.
    #[serde(skip)]
    pub keys: Vec<Member>,
    /// Whether it comes from the game's `test_api`.
    #[serde(skip)]
    pub is_own: bool,
}

/// Whether a script is given a value or gives it. What it gives may be looser.
#[derive(Clone, Copy)]
pub enum Flow {
    ToScript,
    FromScript,
}

impl Api {
    pub fn new(tools: &Tools) -> anyhow::Result<Self> {
        let mut api: Self = toml::from_str(include_str!("api.toml")).expect("api.toml parses");
        let own: Self =
            toml::from_str(tools.test_api).context("the game's `test_api` is at fault")?;
        for class in own.classes {
            api.add_to_class(class)?;
        }
        for entry in tools.game.vocabulary.entries() {
            match entry.kind {
                EntryKind::Stat => api.stats.push(entry.clone()),
                EntryKind::Status => api.statuses.push(entry.clone()),
                EntryKind::Event => api.events.push(entry.clone()),
                _ => api.add_member(entry),
            }
        }
        for class in &mut api.classes {
            if class.holder.as_ref().is_some_and(|it| !it.is_empty()) {
                class.members.sort_by_key(|it| it.args.is_some());
            }
        }
        Ok(api)
    }

    /// The members of the class of this name.
    pub fn members(&self, class: &str) -> &[Member] {
        let found = self.classes.iter().find(|it| it.name == class);
        found.map_or(&[], |it| &it.members)
    }

    /// A member takes the place of one of its name.
    fn add_to_class(&mut self, own: Class) -> anyhow::Result<()> {
        let class = self.classes.iter_mut().find(|it| it.name == own.name);
        let class = class.with_context(|| format!("`test_api` names the class `{}`", own.name))?;
        if !own.doc.is_empty() {
            class.doc = own.doc;
        }
        for mut member in own.members {
            member.is_own = true;
            match class.members.iter_mut().find(|it| it.name == member.name) {
                Some(old) => *old = member,
                None => class.members.push(member),
            }
        }
        Ok(())
    }

    fn add_member(&mut self, entry: &Entry) {
        let (owner, name) = entry.name.split_once('.').unwrap_or_default();
        let is_owner = |class: &&mut Class| {
            let holder = class.holder.as_deref().unwrap_or_default();
            holder.trim_end_matches([':', '.']) == owner
        };
        let class = self.classes.iter_mut().find(is_owner);
        let class = class.expect("api.toml has a class for each owner");
        class.members.push(Member {
            name: name.to_owned(),
            doc: entry.doc.clone(),
            type_name: lua_type(&entry.type_name, Flow::ToScript),
            args: (entry.kind != EntryKind::Field).then(|| arguments(entry)),
            ..Member::default()
        });
    }
}

impl Member {
    pub fn of(field: &Field, flow: Flow) -> Self {
        Self {
            name: field.name.clone(),
            doc: field.doc.clone(),
            type_name: lua_type(&field.type_name, flow),
            ..Self::default()
        }
    }

    pub fn is_optional(&self) -> bool {
        self.type_name.ends_with('?')
    }
}

fn arguments(entry: &Entry) -> Vec<Member> {
    let having = |named: bool| -> Vec<_> {
        let fields = entry.fields.iter().filter(|it| it.named == named);
        fields.map(|it| Member::of(it, Flow::FromScript)).collect()
    };
    let (mut args, keys) = (having(false), having(true));
    if !keys.is_empty() {
        let optional = keys.iter().all(Member::is_optional);
        let mark = if optional { "?" } else { "" };
        args.push(Member {
            name: "options".to_owned(),
            type_name: format!("{}Options{mark}", class_name(&entry.name)),
            keys,
            ..Member::default()
        });
    }
    args
}

/// `unit.move_to` gives `UnitMoveTo`.
pub fn class_name(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        let first = letters.next().map(|it| it.to_ascii_uppercase());
        first.into_iter().chain(letters).collect::<String>()
    };
    name.split(['.', '_']).map(capitalised).collect()
}

/// The LuaCATS for a type as the vocabulary declares it.
fn lua_type(declared: &str, flow: Flow) -> String {
    let base = declared.trim_end_matches(['?', '[', ']']);
    let suffix = &declared[base.len()..];
    let name = match (base, flow) {
        ("whole" | "ticks", Flow::ToScript) => "integer",
        ("whole" | "ticks" | "exact", _) => "number",
        ("type", Flow::FromScript) if suffix.contains('[') => "(UnitType|string)",
        ("type", Flow::FromScript) => "UnitType|string",
        ("type", Flow::ToScript) => "UnitType",
        ("unit", _) => "Unit",
        ("house", _) => "House",
        ("filter", _) => "Filter",
        ("set", _) => "table<string, true>",
        ("stat", _) => "StatName",
        ("status", _) => "StatusName",
        ("bonus" | "meter", _) => "string",
        ("names", _) => "string|string[]",
        ("place", _) => "Unit|Point",
        (same, _) => same,
    };
    format!("{name}{suffix}")
}
