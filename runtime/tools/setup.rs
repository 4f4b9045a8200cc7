//! What all the commands share: the flags that name packs, a game and a battle.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::battle::Tools;
use crate::{Description, Error, Options};

/// For each thread that runs or parses Lua. Deep recursion needs more than a thread gets by default.
pub const STACK_BYTES: usize = 16 << 20;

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

#[derive(clap::Args)]
pub struct GameArg {
    /// The game.toml of the game that it is for, if the pack has none
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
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
        Options {
            set: self.set.clone(),
            ..Options::default()
        }
    }
}

impl GameArg {
    pub fn path(&self) -> Option<&Path> {
        self.game.as_deref()
    }

    /// The tools for the game that it names, or with none the command's own.
    pub fn choose(&self, own: &Arc<Tools>) -> Result<Arc<Tools>, Error> {
        Ok(own.for_game(self.game.as_ref().map(Description::read).transpose()?))
    }
}
