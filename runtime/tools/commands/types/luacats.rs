//! The API as LuaCATS definitions.
//!
//! A handler needs no annotations because its place in a definition is a typed field, from which
//! the language server infers its parameters. So each phase has a class with a field for each
//! event, and each event has a class for each phase.

use crate::Entry;

use crate::tools::commands::api::{Api, Class, Flow, Member, class_name};

const HEADER: &str = "---@meta\n-- Written by `brevet types`, which will overwrite any change.\n\
    ---@diagnostic disable: inject-field\n";

/// The keys of a definition and of `self` that a rule lacks.
const OF_BONUSES: [&str; 11] = [
    "unit", "house", "source", "stacks", "stats", "of", "cast", "lasting", "tags", "immune",
    "statuses",
];

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Before,
    On,
}

pub fn definitions(api: &Api) -> String {
    let mut parts = vec![HEADER.to_owned(), names(api), stats(api)];
    for class in &api.classes {
        parts.push(declare(class));
        parts.extend(for_rules(class).as_ref().map(declare));
    }
    for phase in [Phase::Before, Phase::On] {
        let events = api.events.iter();
        let events: Vec<_> = events
            .filter(|it| it.before || phase == Phase::On)
            .collect();
        parts.extend(events.iter().map(|it| declare(&event(it, phase))));
        parts.extend(["Bonus", "Rule"].map(|hearer| handlers(&events, hearer, phase)));
    }
    parts.join("\n")
}

fn names(api: &Api) -> String {
    let choices = |entries: &[Entry]| -> String {
        let choice = |it: &Entry| format!("---| \"{}\" # {}\n", it.name, it.doc);
        entries.iter().map(choice).collect()
    };
    format!(
        "---@alias StatName\n{}---| string\n\n---@alias StatusName\n{}---| string\n",
        choices(&api.stats),
        choices(&api.statuses)
    )
}

fn stats(api: &Api) -> String {
    let stat = |it: &Entry| format!("---@field {}? Modifier {}\n", it.name, it.doc);
    let fields: String = api.stats.iter().map(stat).collect();
    format!("---@class Stats\n{fields}---@field [string] Modifier # One that a pack declares.\n")
}

/// The twin that a rule has of a bonus's class.
fn for_rules(class: &Class) -> Option<Class> {
    let mut twin = class.name.starts_with("Bonus").then(|| class.clone())?;
    twin.name = twin.name.replace("Bonus", "Rule");
    twin.members
        .retain(|it| !OF_BONUSES.contains(&it.name.as_str()));
    for member in &mut twin.members {
        member.type_name = member.type_name.replace("Bonus", "Rule");
    }
    Some(twin)
}

fn declare(class: &Class) -> String {
    let Class { name, doc, .. } = class;
    let (functions, fields): (Vec<_>, Vec<_>) =
        class.members.iter().partition(|it| it.args.is_some());
    let (mut text, prefix) = match class.holder.as_deref() {
        Some("") => (fields.into_iter().map(global).collect(), String::new()),
        holder => {
            let fields: String = fields.into_iter().map(field).collect();
            let (variable, prefix) = match holder {
                Some("world.") => ("world = {}\n".to_owned(), "world.".to_owned()),
                _ if functions.is_empty() => Default::default(),
                _ => (format!("local {name} = {{}}\n"), format!("{name}:")),
            };
            let text = format!("---{doc}\n---@class {name}\n{fields}{variable}");
            (text, prefix)
        }
    };
    text.extend(functions.into_iter().map(|it| function(&prefix, it)));
    text
}

/// `name? type doc`, as both fields and parameters are written.
fn described(member: &Member) -> String {
    let mark = if member.is_optional() { "?" } else { "" };
    let type_name = member.type_name.trim_end_matches('?');
    let text = format!("{}{mark} {type_name} # {}", member.name, member.doc);
    text.trim_end_matches([' ', '#']).to_owned()
}

fn field(member: &Member) -> String {
    format!("---@field {}\n", described(member))
}

fn global(member: &Member) -> String {
    let Member { name, doc, .. } = member;
    format!("---{doc}\n---@type {}\n{name} = {{}}\n", member.type_name)
}

fn function(prefix: &str, member: &Member) -> String {
    let args = member.args.as_deref().unwrap_or_default();
    let mut text = String::new();
    for options in args.iter().filter(|it| !it.keys.is_empty()) {
        let name = options.type_name.trim_end_matches('?');
        text += &format!("\n---@class {name}\n");
        text.extend(options.keys.iter().map(field));
    }
    text += &format!("\n---{}\n", member.doc);
    let options = args.last().filter(|it| !it.keys.is_empty());
    for arg in args {
        let mut arg = arg.clone();
        // The table of options may come in the place of an argument that is left out.
        if let Some(options) = options.filter(|_| arg.is_optional() && arg.keys.is_empty()) {
            arg.type_name = format!(
                "{}|{}",
                options.type_name.trim_end_matches('?'),
                arg.type_name
            );
        }
        text += &format!("---@param {}\n", described(&arg));
    }
    if !member.type_name.is_empty() {
        text += &format!("---@return {}\n", member.type_name);
    }
    let names: Vec<_> = args.iter().map(|it| it.name.as_str()).collect();
    text + &format!(
        "function {prefix}{}({}) end\n",
        member.name,
        names.join(", ")
    )
}

fn event_class(event: &Entry, phase: Phase) -> String {
    let prefix = if phase == Phase::Before { "Before" } else { "" };
    format!("{prefix}{}", class_name(&event.name))
}

fn event(event: &Entry, phase: Phase) -> Class {
    let is_before = phase == Phase::Before;
    let fields = event.passed_fields().iter();
    let seen = fields.filter(|it| !(is_before && it.afterwards));
    let mut members: Vec<_> = seen
        .map(|it| {
            let mut member = Member::of(it, Flow::ToScript);
            if is_before && it.writable {
                // A fraction is cut for the script.
                member.type_name = member.type_name.replace("integer", "number");
                member.doc += " Writable.";
            }
            member
        })
        .collect();
    members.push(Member {
        name: "cause".to_owned(),
        type_name: "string".to_owned(),
        doc: "Why it happened: the host's word, or the full name of a bonus.".to_owned(),
        ..Member::default()
    });
    members.extend(is_before.then(|| Member {
        name: "cancel".to_owned(),
        doc: "Stops it from happening, and the later handlers from running.".to_owned(),
        args: Some(Vec::new()),
        ..Member::default()
    }));
    Class {
        name: event_class(event, phase),
        doc: event.doc.clone(),
        members,
        ..Class::default()
    }
}

fn handlers(events: &[&Entry], hearer: &str, phase: Phase) -> String {
    let suffix = if phase == Phase::Before {
        "Before"
    } else {
        "On"
    };
    let mut text = format!("---@class {hearer}{suffix}\n");
    for event in events {
        let mut names: Vec<_> = event.heard_by.iter().map(|(_, heard)| heard).collect();
        let is_own = matches!(event.name.as_str(), "gained" | "lost" | "loan_changed");
        let is_of_house = event.fields.iter().any(|it| it.type_name == "house");
        if (hearer == "Rule" || is_own || is_of_house) && !names.contains(&&event.name) {
            names.push(&event.name);
        }
        let (class, doc) = (event_class(event, phase), &event.doc);
        for name in names {
            text += &format!("---@field {name}? fun(self: {hearer}, event: {class}) # {doc}\n");
        }
    }
    // The events of packs.
    text + &format!("---@field [string] fun(self: {hearer}, event: table)\n")
}
