//! `economy.lua`, which enables the rules of `std` with the file's figures, and `data/general.toml`.

use super::ini::View;
use super::lua::{figures, string};
use super::owners::Country;
use super::production::{CATEGORIES, MAX_MULTIPLIER, Production};
use super::sheet::{Row, Sheet, figure};
use super::units::ticks;
use super::{Files, Game, MAX_WHOLE, Rules, TICKS_PER_MINUTE};

/// The rules that take all their figures from types.
const PLAIN_RULES: [&str; 6] = [
    "soylent",
    "sidebar",
    "free_unit",
    "factory_plants",
    "cloning_vats",
    "unsellable",
];

pub fn write(rules: &Rules, production: &Production, files: &mut Files) {
    let general = rules.ini.named("General");
    let minutes = general
        .number("BuildSpeed", 0.0..=1000.0)
        .unwrap_or(rules.early_default(1.0).unwrap_or(0.7));
    let refund = general.number("RefundPercent", 0.0..=100.0).unwrap_or(0.5) * 100.0;

    let mut script = String::from(
        "-- Prices, build times, refunds and fire sales, with the file's figures.\n\n",
    );
    let mut enable = |rule: &str, params: Option<String>| {
        let params = params.map(|it| format!(", {it}")).unwrap_or_default();
        script += &format!("enable(\"std.{rule}\"{params})\n");
    };
    enable("build_time", Some(figures([("minutes_per_1000", minutes)])));
    enable("refund", Some(figures([("percent", refund)])));
    enable("ore_purifiers", Some(purifiers(&general)));
    enable("fire_sale", Some(fire_sale(&rules.ini.named("AI"))));
    for rule in PLAIN_RULES {
        enable(rule, None);
    }
    enable(
        "country_prices",
        country_prices(rules, &production.owners.countries),
    );
    script += "\n-- A scenario asks for these with `props = { starting_units = 10 }` on a house.\n\
               enable(\"std.starting_units\", { count = 0 })\n";
    files.insert("economy.lua".into(), script);
    files.insert("data/general.toml".into(), data(rules, minutes, refund));
}

fn data(rules: &Rules, build_minutes: f64, refund: f64) -> String {
    let mut combat = Row::default();
    combat.maybe("rounding", (rules.game == Game::Ra).then_some("nearest"));
    combat.maybe(
        "max_damage",
        rules
            .combat_figure("MaxDamage")
            .map(|it| it.whole(1..=MAX_WHOLE))
            .or(rules.early_default(1_000)),
    );
    let mut economy = Row::default();
    economy.set(
        "build_ticks",
        figure(libm::round(build_minutes * TICKS_PER_MINUTE)),
    );
    economy.set("refund", figure(refund));
    let buildup = rules
        .ini
        .named("General")
        .number("BuildupTime", 0.0..=1000.0)
        .or(rules.early_default(0.05));
    economy.maybe("sell_ticks", buildup.map(ticks));
    let is_short = rules.lobby_figure("ShortGame").and_then(|it| it.flag());
    economy.set("short_game", is_short.unwrap_or(rules.game > Game::Ra));
    let mut sheet = Sheet::default();
    sheet.table("combat", combat);
    sheet.table("economy", economy);
    sheet.text("While their rules are enabled, economy.lua's build time and refund replace these.")
}

fn purifiers(general: &View) -> String {
    let percent = general
        .number("PurifierBonus", 0.0..=MAX_MULTIPLIER)
        .unwrap_or(0.25)
        * 100.0;
    let given = general.names("AIVirtualPurifiers");
    let levels = [("hard", 4), ("medium", 2), ("easy", 0)]
        .into_iter()
        .enumerate();
    let counts = levels.map(|(index, (level, stock))| {
        (
            level,
            given.get(index).map_or(stock, |it| it.whole(0..=1000)) as f64,
        )
    });
    format!(
        "{{ percent = {}, virtual = {} }}",
        figure(percent),
        figures(counts)
    )
}

fn fire_sale(ai: &View) -> String {
    let read = |key, default| ai.whole(key, -MAX_WHOLE..=MAX_WHOLE).unwrap_or(default) as f64;
    figures([
        ("keep_threshold", read("FireSaleKeepThreshold", 8)),
        ("structure_weight", read("FireSaleStructureWeight", 2)),
    ])
}

fn country_prices(rules: &Rules, countries: &[Country]) -> Option<String> {
    let mut lines = String::new();
    for country in countries {
        let Some(section) = country.section else {
            continue;
        };
        let view = rules.ini.view(section);
        let read = |key| view.number(key, 0.0..=MAX_MULTIPLIER).unwrap_or(1.0);
        let multipliers = CATEGORIES.map(|(category, _, key)| (category, read("Cost") * read(key)));
        let changed: Vec<_> = multipliers
            .into_iter()
            .filter(|(_, it)| *it != 1.0)
            .collect();
        if !changed.is_empty() {
            lines += &format!(
                "    [{}] = {},\n",
                string(&country.faction),
                figures(changed)
            );
        }
    }
    (!lines.is_empty()).then(|| format!("{{\n  factions = {{\n{lines}  }},\n}}"))
}
