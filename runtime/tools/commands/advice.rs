//! What a user is told of a pack that they have been given: whose it is, and what to do with it.

use std::sync::Arc;

use crate::tools::battle::Tools;
use crate::tools::game::Scenario;
use crate::{Error, Pack, Packs};

pub enum Purpose {
    /// With the flags that `play` needs for it.
    Play(Vec<String>),
    Library,
    /// It is for the game of this name, which the command cannot play.
    OtherGame(String),
    /// Neither it nor what it depends on has a scenario.
    AddOn,
}

impl Purpose {
    /// Of the packs that were asked for.
    pub fn of(tools: &Arc<Tools>, packs: &Packs) -> Result<Self, Error> {
        let game = tools.for_packs(packs)?;
        let scenarios = Scenario::names(packs);
        let has_default = (scenarios.iter()).any(|it| it.eq_ignore_ascii_case("default"));
        Ok(match scenarios.into_iter().next() {
            _ if !game.can_play => Self::OtherGame(game.game.name.clone()),
            _ if packs.iter().filter(|it| it.is_root()).all(Pack::is_library) => Self::Library,
            _ if has_default => Self::Play(Vec::new()),
            Some(first) => Self::Play(vec![format!("--scenario={first}")]),
            None => Self::AddOn,
        })
    }

    /// One sentence. `request` is the packs' names or paths, as they are to be typed.
    pub fn advice(&self, tools: &Tools, request: &str) -> String {
        let command = &tools.command;
        match self {
            Self::Play(flags) => {
                let flags = String::from_iter(flags.iter().map(|it| format!(" {}", quoted(it))));
                format!("Try: {command} play {request}{flags}")
            }
            Self::Library => "It is a library, for other packs to depend on.".to_owned(),
            Self::OtherGame(game) => format!("It is for `{game}`."),
            Self::AddOn => "It has no scenario, so name it beside a pack that has.".to_owned(),
        }
    }
}

/// Its authors, licence and homepage on one line, if it names any.
pub fn credits(pack: &Pack) -> Option<String> {
    let authors = Some(pack.authors()).filter(|it| !it.is_empty());
    let parts = [
        authors.map(|it| format!("by {}", it.join(", "))),
        pack.license().map(|it| format!("license: {it}")),
        pack.homepage().map(String::from),
    ];
    let parts = Vec::from_iter(parts.into_iter().flatten());
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// One argument of a command line that the user may copy.
pub fn quoted(argument: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "-_.=/:+".contains(it);
    match argument.chars().all(is_plain) {
        true => argument.to_owned(),
        // Between double quotes, a Unix shell would act on these.
        false if cfg!(unix) && argument.contains(['$', '`', '!', '"', '\\']) => {
            format!("'{}'", argument.replace('\'', r"'\''"))
        }
        false => format!("\"{argument}\""),
    }
}
