//! The reference of `std`: each bonus and rule, its params, and who has it in the built-in packs.

use std::collections::BTreeMap;

use brevet::{DefinitionInfo, Finder, GrantInfo, Options, Table, Value};

use super::markdown::{GENERATED, code, table};
use crate::arena::Rules;
use crate::library;

const INTRODUCTION: &str = "Any pack may `grant` these bonuses and `enable` these rules, as \
    `std.NAME`. A built-in pack is listed with what it adds to the packs that it builds on.";

/// Longer lists of types are given as a count.
const LISTED_TYPES: usize = 12;

/// A built-in pack, loaded with only what it needs.
struct Loaded {
    dependencies: Vec<String>,
    definitions: Vec<DefinitionInfo>,
}

type BuiltIn = BTreeMap<String, Loaded>;

pub fn page() -> anyhow::Result<String> {
    let packs = load_built_in()?;
    let of_std = |it: &&DefinitionInfo| it.location.pack == "std";
    let all = packs["std"].definitions.iter().filter(of_std);
    let (rules, bonuses): (Vec<_>, Vec<_>) = all.partition(|it| it.is_rule);
    let mut parts = vec![format!(
        "{GENERATED}\n\n# The bonuses and rules of `std`\n\n{INTRODUCTION}\n"
    )];
    for (heading, definitions) in [("Bonuses", bonuses), ("Rules", rules)] {
        parts.push(format!("## {heading}\n"));
        parts.extend(definitions.into_iter().map(|it| section(it, &packs)));
    }
    Ok(parts.join("\n"))
}

/// Installed packs and the working folder have no say, so the page is the same everywhere.
fn load_built_in() -> anyhow::Result<BuiltIn> {
    let all = library::built_in()?;
    let finder = all
        .iter()
        .cloned()
        .fold(Finder::default(), Finder::built_in);
    let mut loaded = BuiltIn::new();
    for pack in &all {
        let packs = finder.resolve([pack.clone()])?;
        let others = packs.iter().map(|it| it.name().to_owned());
        let entry = Loaded {
            dependencies: others.filter(|it| it != pack.name()).collect(),
            definitions: Rules::load(&packs, &Options::default())?
                .program()
                .definitions(),
        };
        loaded.insert(pack.name().to_owned(), entry);
    }
    Ok(loaded)
}

fn section(definition: &DefinitionInfo, packs: &BuiltIn) -> String {
    let DefinitionInfo { name, summary, .. } = definition;
    let mut text = format!("### `{name}`\n\n{}.\n", summary.trim_end_matches('.'));
    if !definition.params.is_empty() {
        text += &format!("\nParams: {}.\n", params(&definition.params));
    }
    let find = |pack: &str| {
        packs
            .get(pack)?
            .definitions
            .iter()
            .find(|it| it.name == *name)
    };
    let (mut enabled_by, mut rows) = (Vec::new(), Vec::new());
    for (pack, loaded) in packs {
        let Some(own) = find(pack) else { continue };
        let inherited: Vec<_> = loaded
            .dependencies
            .iter()
            .filter_map(|it| find(it))
            .collect();
        if own.is_rule && own.in_use && !inherited.iter().any(|it| it.in_use) {
            enabled_by.push(code(pack));
        }
        let inherited: Vec<_> = inherited.iter().flat_map(|it| &it.grants).collect();
        let is_new = |grant: &&GrantInfo| !inherited.iter().any(|it| same_call(it, grant));
        rows.extend(own.grants.iter().filter(is_new).map(|it| row(pack, it)));
    }
    if !enabled_by.is_empty() {
        text += &format!("\nEnabled by {}.\n", enabled_by.join(", "));
    }
    if !rows.is_empty() {
        let rows = table(["Pack", "Held by", "Faction", "From rank", "With"], rows);
        text += &format!("\n{rows}");
    }
    text
}

/// Their types may differ, since a later pack can add types and revoke grants.
fn same_call(a: &GrantInfo, b: &GrantInfo) -> bool {
    (&a.location, a.rank, &a.factions, &a.with) == (&b.location, b.rank, &b.factions, &b.with)
}

fn row(pack: &str, grant: &GrantInfo) -> [String; 5] {
    let types = match grant.types.len() {
        0 => "no type".to_owned(),
        count if count > LISTED_TYPES => format!("{count} types"),
        _ => grant.types.iter().map(code).collect::<Vec<_>>().join(", "),
    };
    let (factions, rank) = (grant.factions.join(", "), grant.rank.to_string());
    [code(pack), types, factions, rank, params(&grant.with)]
}

fn params(params: &Table) -> String {
    let param = |(key, value)| code(format!("{key} = {}", literal(value)));
    params.iter().map(param).collect::<Vec<_>>().join(", ")
}

/// A value as a script would write it.
fn literal(value: &Value) -> String {
    let items: Vec<_> = match value {
        Value::List(items) => items.iter().map(literal).collect(),
        Value::Table(table) => {
            let entry = |(key, value)| format!("{key} = {}", literal(value));
            table.iter().map(entry).collect()
        }
        _ => {
            return match (value.as_number(), value.as_text()) {
                (Some(number), _) => ((number * 1e4).round() / 1e4).to_string(),
                (_, Some(text)) => format!("{text:?}"),
                _ => value
                    .as_bool()
                    .map_or("nil".to_owned(), |it| it.to_string()),
            };
        }
    };
    if items.is_empty() {
        "{}".to_owned()
    } else {
        format!("{{ {} }}", items.join(", "))
    }
}
