//! All that a match is made from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use brevet::{Description, Diagnostic, Finder, Options, Pack, Packs, Program};

use crate::error::Error;
use crate::words::Words;

/// A game's description, its packs and its options. A match keeps a copy.
#[derive(Clone, Debug)]
pub struct Setup {
    game: Arc<Description>,
    pub(crate) words: Arc<Words>,
    pub(crate) finder: Finder,
    pub(crate) packs: Vec<PathBuf>,
    pub(crate) options: Options,
    pub(crate) page: BTreeMap<String, String>,
}

impl Setup {
    /// From the text of a `game.toml`, with no packs yet.
    pub fn new(game_toml: &str) -> Result<Self, Error> {
        if game_toml.ends_with(".toml") && !game_toml.contains('\n') {
            return Err(Error::usage(
                "a setup takes the text of a game.toml, and this is a path: read the file first",
            ));
        }
        let game = Description::parse(game_toml)?;
        Ok(Self {
            words: Words::new(&game.vocabulary).into(),
            game: game.into(),
            finder: Finder::default(),
            packs: Vec::new(),
            options: Options::default(),
            page: BTreeMap::new(),
        })
    }

    /// The game's words.
    pub fn words(&self) -> &Arc<Words> {
        &self.words
    }

    /// The `game.toml` to ship to modders.
    pub fn describe(&self) -> String {
        self.game.to_toml()
    }

    /// Asks for a pack by its path, or by the name of an installed or built-in one.
    pub fn add_pack(&mut self, pack: impl Into<PathBuf>) {
        self.packs.push(pack.into());
    }

    /// Names a folder of installed packs.
    pub fn add_folder(&mut self, folder: impl Into<PathBuf>) {
        self.finder = std::mem::take(&mut self.finder).installed(folder);
    }

    /// Builds a pack in, from its paths and contents. Gives its name, by which to ask for it.
    pub fn build_in(
        &mut self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<String, Error> {
        let pack = Pack::from_files(files)?;
        let name = pack.name().to_owned();
        self.finder = std::mem::take(&mut self.finder).built_in(pack);
        Ok(name)
    }

    /// Gives `pack.setting` or `pack.bonus.param` a value, as `--set` does.
    pub fn set(&mut self, key: &str, value: &str) {
        self.options.set.retain(|it| it.0 != key);
        self.options.set.push((key.into(), value.into()));
    }

    /// Leaves a bonus or a rule out.
    pub fn without(&mut self, name: &str) {
        self.options.without.push(name.into());
    }

    /// Changes one of the scripts' budgets.
    pub fn limit(&mut self, name: &str, value: u64) -> Result<(), Error> {
        let mut limits = serde_json::json!(self.options.limits);
        let Some(limit) = limits.get_mut(name) else {
            let known = limits.as_object().into_iter().flat_map(|it| it.keys());
            return Err(Error::usage(Diagnostic::unknown("limit", name, known)));
        };
        *limit = value.into();
        self.options.limits = serde_json::from_value(limits)
            .map_err(|_| Error::usage(format!("{value} is too large for the limit `{name}`")))?;
        Ok(())
    }

    /// Gives the page a file of the game's own, such as `main.js`.
    pub fn add_page_file(&mut self, name: String, text: String) {
        self.page.insert(name, text);
    }

    pub(crate) fn load(&self) -> Result<Packs, brevet::Error> {
        self.finder.load(&self.packs)
    }

    pub(crate) fn compile(
        &self,
        packs: &Packs,
        options: &Options,
    ) -> Result<Program, brevet::Error> {
        let catalogue = self.game.catalogue_under(packs)?;
        Program::compile(packs, &self.game.vocabulary, catalogue, options)
    }
}
