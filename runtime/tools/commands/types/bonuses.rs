//! The reference of `std`: each bonus and rule, its params, and who has it in the built-in packs.

use std::collections::BTreeMap;

use std::sync::Arc;

use crate::{DefinitionInfo, GrantInfo, Options, Packs, Program, Table, Value, Vocabulary};

use super::markdown::{GENERATED, code, table};
use crate::tools::battle::{Rules, Tools};
use crate::tools::words::{figure, source_with};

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

pub fn page(tools: &Arc<Tools>) -> anyhow::Result<String> {
    let packs = load_built_in(tools)?;
    let of_std = |it: &&DefinitionInfo| it.location.pack == "std";
    let all = packs["std"].definitions.iter().filter(of_std);
    let (rules, bonuses): (Vec<_>, Vec<_>) = all.partition(|it| it.is_rule);
    let mut parts = vec![format!(
        "{GENERATED}\n\n# The bonuses and rules of `std`\n\n{INTRODUCTION}\n"
    )];
    for (heading, definitions) in [("Bonuses", bonuses), ("Rules", rules)] {
        parts.push(format!("## {heading}\n"));
        parts.extend(
            definitions
                .into_iter()
                .map(|it| section(it, &packs, &tools.game.vocabulary)),
        );
    }
    Ok(parts.join("\n"))
}

/// Installed packs and the working folder have no say, so the page is the same everywhere.
fn load_built_in(tools: &Arc<Tools>) -> anyhow::Result<BuiltIn> {
    let (game, options) = (&tools.game, Options::default());
    let std = Packs::resolve([])?;
    let std = Program::compile(&std, &game.vocabulary, game.catalogue.clone(), &options)?;
    let std = Loaded {
        dependencies: Vec::new(),
        definitions: std.definitions(),
    };
    let mut loaded = BuiltIn::from([("std".to_owned(), std)]);
    for pack in tools.built_in.iter().filter(|_| tools.can_play) {
        let packs = tools.library().built_in_finder().resolve([pack.clone()])?;
        let others = packs.iter().map(|it| it.name().to_owned());
        let entry = Loaded {
            dependencies: others.filter(|it| it != pack.name()).collect(),
            definitions: Rules::load(tools, &packs, &options)?
                .program()
                .definitions(),
        };
        loaded.insert(pack.name().to_owned(), entry);
    }
    Ok(loaded)
}

fn section(definition: &DefinitionInfo, packs: &BuiltIn, words: &Vocabulary) -> String {
    let DefinitionInfo { name, summary, .. } = definition;
    let mut text = format!("### `{name}`\n\n{}.\n", summary.trim_end_matches('.'));
    if !definition.params.is_empty() {
        text += &format!("\nParams: {}.\n", params(&definition.params));
    }
    let needs = Vec::from_iter(definition.needs.iter().map(code));
    if !needs.is_empty() {
        text += &format!("\nNeeds from the game: {}.\n", needs.join(", "));
    }
    let is_usable = |word: &String| words.entries().any(|it| it.name == *word);
    let lacking = definition.needs.iter().filter(|word| !is_usable(word));
    let lacking = Vec::from_iter(lacking.map(code));
    if !lacking.is_empty() {
        text += &format!(
            "\n**This game cannot use it**, for lack of {}.\n",
            lacking.join(", ")
        );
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
    let rounded = |it: &Value| it.as_number().map(figure);
    let param = |(key, value)| code(format!("{key} = {}", source_with(value, &rounded)));
    params.iter().map(param).collect::<Vec<_>>().join(", ")
}
