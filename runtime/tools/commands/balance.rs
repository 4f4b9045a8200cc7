//! `balance`: fights the same seeds under a baseline and its variants, and compares.
//!
//! The packs named are the baseline; `--without`, `--set`, `--against` and `--sweep` all describe
//! the variant. Both fight the baseline's scenario.

mod careers;
mod html;
mod plots;
mod statistics;
mod summary;
mod text;
mod trial;

use std::path::PathBuf;
use std::process::ExitCode;

use std::sync::Arc;

use anyhow::bail;
use serde_json::json;

use self::summary::{Comparison, Side, Summary};
use self::trial::{Plan, Variant};
use super::errors::{HandlerError, documented};
use super::outputs::{self, Kind};
use crate::tools::battle::{Battle, Tools};
use crate::tools::live::Edition;
use crate::tools::setup::{self, BattleArgs};
use crate::tools::views::Views;
use crate::tools::{library, terminal, words};

#[derive(clap::Args)]
#[command(
    mut_arg("set", |it| it.help("In the variant, change a setting or a param")),
    mut_arg("seed", |it| it.help("The first battle's seed [default: the scenario's]")),
)]
pub struct Args {
    #[command(flatten)]
    battle: BattleArgs,
    /// In the variant, nobody holds this bonus, or this rule is off
    #[arg(long, value_name = "BONUS")]
    without: Vec<String>,
    /// The variant loads this pack instead of the baseline's
    #[arg(long, value_name = "PACK")]
    against: Vec<String>,
    /// A variant for each value of a setting or a param
    #[arg(long, value_name = "KEY=A,B,C", value_parser = setup::assignment)]
    sweep: Option<(String, String)>,
    /// Battles for each variant
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    battles: u32,
    /// Stop each battle at this tick, with no winner
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Battles fought at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
    /// Also write a report with plots, as one file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

const REPORT: Kind = Kind {
    name: "a balance report",
    begins: |start| start.contains(html::GENERATOR),
    streamed: false,
};

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    documented(args.json, compare(tools, args))
}

fn compare(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.html {
        outputs::check("--html", path, &REPORT)?;
    }
    let (plan, house) = args.plan(tools)?;
    let (trials, errors) = plan.fight(args.threads)?;
    let labels = plan.variants.iter().map(|it| it.label.clone());
    let mut sides = labels
        .zip(trials)
        .map(|(label, trials)| Side::new(label, trials, tools.game.vocabulary.ticks_per_second()));
    let baseline = sides.next().expect("the baseline is the first variant");
    let summary = Summary {
        scenario: plan.scenario.name.clone(),
        house,
        first_seed: plan.first_seed,
        battles: plan.battles,
        comparisons: sides.map(|it| Comparison::new(&baseline, it)).collect(),
        baseline,
        errors,
    };
    if args.json {
        terminal::print(serde_json::to_string_pretty(&args.document(&summary))?);
    } else {
        terminal::print(text::report(&summary));
    }
    if let Some(path) = &args.html {
        library::shipping::write_whole(path, html::report(&summary).as_bytes())?;
        terminal::say(format!("Wrote {}", path.display()));
    }
    HandlerError::report_all(&summary.errors, true);
    Ok(ExitCode::from(u8::from(!summary.errors.is_empty())))
}

impl Args {
    /// Loads every variant once, so that none fails after minutes of fighting. Also gives the name
    /// of the first house.
    fn plan(&self, tools: &Arc<Tools>) -> anyhow::Result<(Plan, String)> {
        let mut edition = Edition::read(tools, &self.battle.packs)?;
        edition.options.set.clear();
        let rules = edition.compile()?;
        let scenario = edition.scenario(&rules, self.battle.scenario.as_deref())?;
        terminal::report_all(rules.warnings().iter().chain(&rules.check(&scenario)?));
        let seed = self.battle.seed.unwrap_or(scenario.seed());
        let battle = Battle::start(rules, Some(&scenario), seed, false)?;
        let Some(house) = battle.houses().into_iter().next() else {
            bail!("the scenario has no house whose wins could be counted");
        };
        let label = words::title(&edition.packs);
        let mut variants = Vec::from([Variant { label, edition }]);
        for variant in self.variants(&variants[0])? {
            variant.edition.compile()?.check(&scenario)?;
            variants.push(variant);
        }
        let plan = Plan {
            variants,
            scenario,
            first_seed: seed,
            battles: self.battles as usize,
            last_tick: self.ticks.unwrap_or(u64::MAX),
        };
        Ok((plan, house.name))
    }

    fn variants(&self, baseline: &Variant) -> anyhow::Result<Vec<Variant>> {
        let packs = match self.against.is_empty() {
            true => baseline.edition.packs.clone(),
            false => baseline.edition.tools.library().load(&self.against)?,
        };
        let variant = |swept: Option<(String, String)>| {
            let mut options = self.battle.packs.options();
            options.without.clone_from(&self.without);
            options.set.extend(swept);
            let mut changes = self.against.clone();
            changes.extend(self.without.iter().map(|it| format!("without {it}")));
            changes.extend(
                options
                    .set
                    .iter()
                    .map(|(key, value)| format!("{key}={value}")),
            );
            Variant {
                label: match changes.is_empty() {
                    true => "the same again".to_owned(),
                    false => changes.join(", "),
                },
                edition: Edition {
                    tools: baseline.edition.tools.clone(),
                    packs: packs.clone(),
                    options,
                },
            }
        };
        let Some((key, _)) = &self.sweep else {
            return Ok(vec![variant(None)]);
        };
        if self.swept_values().any(str::is_empty) {
            bail!("--sweep needs values with commas between them, as in {key}=1,2,3");
        }
        let swept = self.swept_values().map(|it| (key.clone(), it.to_owned()));
        Ok(swept.map(Some).map(variant).collect())
    }

    fn swept_values(&self) -> impl Iterator<Item = &str> {
        let lists = self.sweep.iter().map(|(_, values)| values);
        lists.flat_map(|it| it.split(',')).map(str::trim)
    }

    /// The first variant's keys stand at the top, so they are there with or without a sweep.
    fn document(&self, summary: &Summary) -> serde_json::Value {
        let mut document = json!({
            "caveats": summary.caveats(),
            "errors": summary.errors,
            "scenario": summary.scenario,
            "house": summary.house,
            "first_seed": summary.first_seed,
            "battles": summary.battles,
        });
        let described = |comparison: &Comparison| {
            let mut described = json!(comparison);
            described["conclusion"] = summary.conclusion(comparison).into();
            described
        };
        let first = described(&summary.comparisons[0]);
        for (key, value) in first.as_object().into_iter().flatten() {
            document[key] = value.clone();
        }
        document["baseline"] = json!(summary.baseline);
        if self.sweep.is_some() {
            let swept = self.swept_values().zip(&summary.comparisons);
            let entry = |(value, comparison): (&str, _)| {
                let mut entry = described(comparison);
                entry["value"] = serde_json::from_str(value).unwrap_or_else(|_| json!(value));
                entry
            };
            document["sweep"] = swept.map(entry).collect();
        }
        document
    }
}
