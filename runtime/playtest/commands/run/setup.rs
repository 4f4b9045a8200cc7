//! The flags that name packs and a battle, and the loading of what they name.

use brevet::{Error, Options, Packs, Watcher};

use crate::arena::{Battle, Rules, Scenario};
use crate::{library, terminal};

#[derive(Clone, clap::Args)]
pub struct PackArgs {
    /// Folders, zips, or names of installed or built-in packs
    #[arg(required = true, value_name = "PACK")]
    pub packs: Vec<String>,
    /// Change a setting (pack.setting=value) or a param (pack.bonus.param=value)
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
}

#[derive(Clone, clap::Args)]
pub struct BattleArgs {
    #[command(flatten)]
    pub packs: PackArgs,
    /// The battle to fight [default: default]
    #[arg(long, value_name = "NAME|FILE")]
    pub scenario: Option<String>,
    /// Varies starting places, timing and dice [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// Packs that compile, and a scenario that fits them.
pub struct Loaded {
    pub packs: Packs,
    pub rules: Rules,
    pub scenario: Scenario,
}

/// Splits `KEY=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !key.trim().is_empty() => {
            Ok((key.trim().to_owned(), value.trim().to_owned()))
        }
        _ => Err("expected pack.setting=value or pack.bonus.param=value"),
    }
}

impl PackArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.set.clone_from(&self.set);
        options
    }

    /// Make it before the first load, so that no save is missed.
    pub fn watch(&self) -> Result<Watcher, Error> {
        library::watch(&self.packs)
    }
}

impl BattleArgs {
    /// Reads everything afresh: at the start, and after each save.
    pub fn load(&self) -> Result<Loaded, Error> {
        let packs = library::load(&self.packs.packs)?;
        let rules = Rules::load(&packs, &self.packs.options())?;
        let scenario = Scenario::find(&packs, self.scenario.as_deref())?;
        scenario.check(&rules)?;
        Ok(Loaded {
            packs,
            rules,
            scenario,
        })
    }

    pub fn start(&self, rules: Rules, scenario: &Scenario, trace: bool) -> Result<Battle, Error> {
        Battle::start(rules, scenario, self.seed.unwrap_or(scenario.seed), trace)
    }
}

/// Reports what looked wrong as the packs loaded.
pub fn warn(rules: &Rules) {
    let program = rules.program();
    let of_scripts = program.packs().warnings().iter().chain(program.warnings());
    of_scripts.for_each(terminal::report);
    rules.warnings().iter().for_each(terminal::report);
}

/// The packs that were asked for, as `td + my-pack`.
pub fn title(packs: &Packs) -> String {
    let roots = packs.iter().filter(|pack| pack.is_root());
    roots.map(|it| it.name()).collect::<Vec<_>>().join(" + ")
}
