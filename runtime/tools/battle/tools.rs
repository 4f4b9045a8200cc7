//! The game that the commands work on.

use std::path::Path;
use std::sync::Arc;

use super::bare::Bare;
use super::driver::{self, Driver};
use super::save::Save;
use crate::packs::GAME;
use crate::tools::game::Game;
use crate::tools::library::Library;
use crate::tools::library::shipping::Files;
use crate::{Description, Error, Pack, Packs};

/// Makes the files of a new pack, other than its manifest, from its name and the packs that it
/// builds on. Gives its description, and each file's path and text.
pub type Starter = fn(&str, &Packs) -> Result<(String, Vec<(String, String)>), Error>;

/// A game's own command, with every tool. Its `main` is `Tools::new::<MyGame>(description).main()`.
///
/// The fields are for what the game adds, and can all be left as they are.
#[derive(Clone)]
#[non_exhaustive]
pub struct Tools {
    /// The command's name, for its help and its advice. At first, the game's.
    pub command: String,
    /// The packs that can be named without a path. `std` always can.
    pub built_in: Vec<Pack>,
    /// The pack that a new one builds on, if not told otherwise.
    pub base: Option<String>,
    /// What a new pack holds, in place of a bonus that suits any game.
    pub starter: Option<Starter>,
    /// Whether the packs that it makes, zips and installs get its `game.toml`. At first they do.
    pub marks_packs: bool,
    /// Gives JSON Schemas for editors, by the names `data.json` and `scenario.json`.
    pub schemas: fn() -> Vec<(&'static str, String)>,
    /// More for tests, in TOML: members of the classes `Test`, `SpawnOptions` and `HouseOptions`.
    /// The manual's page on embedding has an example.
    pub test_api: &'static str,
    /// The page's inputs that [`Extras::input`](crate::tools::Extras::input) carries out.
    pub inputs: &'static [&'static str],
    /// More files for the page, by name. It runs `main.js`.
    pub page: &'static [(&'static str, &'static str)],
    pub(crate) game: Description,
    /// False for a game that is known only by its description.
    pub(crate) can_play: bool,
    pub(super) driver: Arc<dyn Driver>,
}

impl Tools {
    /// The tools for the game `G`, which is so described.
    pub fn new<G: Game>(game: Description) -> Self {
        Self {
            command: game.name.clone(),
            built_in: Vec::new(),
            base: None,
            starter: None,
            marks_packs: true,
            schemas: Vec::new,
            test_api: "",
            inputs: &[],
            page: &[],
            game,
            can_play: true,
            driver: driver::of::<G>(),
        }
    }

    /// The tools for a game that is known only by its description.
    pub(crate) fn described(game: Description) -> Self {
        Self {
            can_play: false,
            ..Self::new::<Bare>(game)
        }
    }

    pub(crate) fn library(&self) -> Library<'_> {
        Library(&self.built_in)
    }

    pub(crate) fn read_save(&self, path: &Path) -> Result<Save, Error> {
        self.driver.read_save(path)
    }

    /// Gives a pack's files the game's `game.toml`, if it is to have one and lacks it.
    pub(crate) fn mark(&self, files: &mut Files) {
        if self.marks_packs {
            (files.entry(GAME.to_owned())).or_insert_with(|| self.game.to_toml().into());
        }
    }

    /// The tools for a described game: these, unless it is another.
    pub(crate) fn for_game(self: &Arc<Self>, game: Option<Description>) -> Arc<Self> {
        match game.filter(|it| !self.can_play || it.name != self.game.name) {
            None => self.clone(),
            Some(game) => Arc::new(Self {
                command: self.command.clone(),
                built_in: self.built_in.clone(),
                ..Self::described(game)
            }),
        }
    }

    /// The tools for the game that packs are for, unless `--game` has chosen one already.
    pub(crate) fn for_packs(self: &Arc<Self>, packs: &Packs) -> Result<Arc<Self>, Error> {
        match self.can_play {
            true => Ok(self.for_game(Description::of(packs)?)),
            false => Ok(self.clone()),
        }
    }

    /// The cause of a described game's error, if that is in a pack built in for the command's own.
    pub(crate) fn stray_in(&self, packs: &Packs, error: &Error) -> Option<Error> {
        let Error::Pack(problems) = error else {
            return None;
        };
        let errors = problems.iter().filter(|it| it.is_error());
        let mut at_fault = errors.filter_map(|it| packs.get(&it.location.as_ref()?.pack));
        let is_built_in = |pack: &&Pack| {
            pack.folder().is_none() && self.built_in.iter().any(|it| it.name() == pack.name())
        };
        let pack = at_fault
            .find(is_built_in)
            .filter(|_| !self.can_play)?
            .name();
        let (command, game) = (&self.command, &self.game.name);
        Some(Error::Usage(format!(
            "`{pack}` is built in for the game that `{command}` plays, and does not load in `{game}`; leave it out"
        )))
    }

    /// Refuses packs that are for another game.
    pub(crate) fn check_game(&self, packs: &Packs) -> Result<(), Error> {
        let (command, own) = (&self.command, &self.game.name);
        let Some(theirs) = Description::of(packs)?.filter(|it| it.name != *own) else {
            return Ok(());
        };
        let marked = packs.iter().rfind(|it| it.text(GAME).is_some());
        let (pack, theirs) = (marked.map_or("", Pack::name), theirs.name);
        Err(Error::Usage(match self.can_play {
            true => format!(
                "`{pack}` is for the game `{theirs}`, and `{command}` plays only `{own}`; play and test it with that game's own program"
            ),
            false => format!("`{pack}` is for the game `{theirs}`, and --game names `{own}`"),
        }))
    }
}
