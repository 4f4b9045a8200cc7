//! The API as a page for people.

use crate::Entry;

use super::markdown::{GENERATED, code, table};
use crate::tools::commands::api::{Api, Class, Flow, Member, class_name};

const INTRODUCTION: &str = "A type that ends in `?` \
    may be nil, and an argument with `?` may be left out. The name after a heading is its class in \
    annotations.";

const EVENTS: &str = "Every event also has a `cause`. A `before` handler may set the fields marked \
    writable, and call `event:cancel()`. A rule hears every event; a bonus hears one when its unit \
    is in the field named. The class of an event in a `before` handler begins with `Before`.";

pub fn page(api: &Api, game: &str) -> String {
    let mut parts = vec![format!(
        "{GENERATED}\n\n# API reference\n\nEverything that a script can name in the game `{game}`. {INTRODUCTION}\n"
    )];
    let is_for_scripts = |it: &&Class| it.name != "Testing";
    let for_scripts = api.classes.iter().take_while(is_for_scripts);
    parts.extend(for_scripts.map(class));
    parts.push(stats(&api.stats));
    let statuses = api.statuses.iter();
    let statuses = statuses.map(|it| [code(&it.name), it.doc.clone()]);
    parts.push(format!(
        "## Statuses\n\nA pack may also use any name of its own.\n\n{}",
        table(["Status", "Meaning"], statuses)
    ));
    parts.push(format!("## Events\n\n{EVENTS}\n"));
    parts.extend(api.events.iter().map(event));
    parts.extend(api.classes.iter().skip_while(is_for_scripts).map(class));
    parts.join("\n")
}

fn class(class: &Class) -> String {
    let heading = match class.holder.as_deref() {
        Some("") => class.title.clone(),
        _ => format!("{} (`{}`)", class.title, class.name),
    };
    let holder = class.holder.as_deref().unwrap_or_default();
    let rows = class.members.iter().map(|it| row(holder, it));
    let rows = table(["Name", "Type", "Meaning"], rows);
    format!("## {heading}\n\n{}\n\n{rows}", class.doc)
}

fn row(holder: &str, member: &Member) -> [String; 3] {
    let mut meaning = member.doc.clone();
    let name = match &member.args {
        None => format!("{}{}", holder.replace(':', "."), member.name),
        Some(args) => {
            let all = args.iter().flat_map(|it| [it].into_iter().chain(&it.keys));
            for arg in all.filter(|it| !it.doc.is_empty()) {
                meaning += &format!("<br>`{}`: {}", arg.name, arg.doc);
            }
            format!("{holder}{}({})", member.name, signature(args))
        }
    };
    let type_name = match member.type_name.as_str() {
        "" => String::new(),
        name => code(name),
    };
    [code(name), type_name, meaning]
}

fn signature(args: &[Member]) -> String {
    let argument = |arg: &Member| {
        let mark = if arg.is_optional() { "?" } else { "" };
        match arg.keys.as_slice() {
            [] => format!(
                "{}{mark}: {}",
                arg.name,
                arg.type_name.trim_end_matches('?')
            ),
            keys => format!("{{ {} }}{mark}", signature(keys)),
        }
    };
    args.iter().map(argument).collect::<Vec<_>>().join(", ")
}

fn stats(stats: &[Entry]) -> String {
    let row = |stat: &Entry| {
        let default = stat.default.map(|it| it.to_string()).unwrap_or_default();
        [code(&stat.name), default, stat.doc.clone()]
    };
    let rows = table(["Stat", "Default", "Meaning"], stats.iter().map(row));
    format!(
        "## Stats\n\nThe keys of a definition's `stats`. The data gives the base, or else it is the default.\n\n{rows}"
    )
}

fn event(event: &Entry) -> String {
    let (name, doc) = (&event.name, &event.doc);
    let phases = if event.before {
        "`before` and `on`"
    } else {
        "`on`"
    };
    let mut text = format!(
        "### `{name}` (`{}`)\n\n{doc} Heard in {phases}.\n",
        class_name(name)
    );
    let row = |field: &crate::Field| {
        let member = Member::of(field, Flow::ToScript);
        let mut meaning = member.doc;
        if field.writable {
            meaning += " **Writable.**";
        }
        if field.afterwards {
            meaning += " Only in `on`.";
        }
        for (_, heard) in event.heard_by.iter().filter(|(by, _)| *by == field.name) {
            meaning += &format!(" Its bonuses hear `{heard}`.");
        }
        [code(member.name), code(member.type_name), meaning]
    };
    let fields = event.passed_fields();
    if !fields.is_empty() {
        let rows = table(["Field", "Type", "Meaning"], fields.iter().map(row));
        text += &format!("\n{rows}");
    }
    text
}
