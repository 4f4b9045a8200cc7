//! The packs that a command knows by name: those built into it, and those the user installed.

pub mod destination;
pub mod shipping;
pub mod store;

use self::store::Store;
use super::terminal;
use crate::{Diagnostic, Error, Finder, Pack, Packs, Watcher};

/// It holds the built-in packs.
#[derive(Clone, Copy)]
pub struct Library<'a>(pub &'a [Pack]);

impl Library<'_> {
    /// Loads packs by folder, zip or name, with all that they need.
    pub fn load(self, packs: &[String]) -> Result<Packs, Error> {
        self.finder()?.load(packs)
    }

    /// Watches what [`load`](Self::load) reads. Make it first, so that no edit is missed.
    pub fn watch(self, packs: &[String]) -> Result<Watcher, Error> {
        Watcher::new(&self.finder()?, packs)
    }

    /// Finds packs as a fresh install would.
    pub fn built_in_finder(self) -> Finder {
        (self.0.iter().cloned()).fold(Finder::default(), Finder::built_in)
    }

    pub fn finder(self) -> Result<Finder, Error> {
        let finder = self.built_in_finder();
        Ok(match Store::find()? {
            Some(store) => finder.installed(store.folder()),
            None => finder,
        })
    }

    /// The built-in packs, `std` among them, by name.
    pub fn built_in(self) -> Result<Vec<Pack>, Error> {
        let std = Packs::resolve([])?;
        let mut packs: Vec<_> = self.0.iter().chain(std.iter()).cloned().collect();
        packs.sort_by(|a, b| a.name().cmp(b.name()));
        Ok(packs)
    }

    pub fn is_built_in(self, name: &str) -> Result<bool, Error> {
        let packs = self.built_in()?;
        Ok(packs.iter().any(|it| it.name().eq_ignore_ascii_case(name)))
    }

    /// Makes a change to the installed packs, and warns of each that it leaves without a dependency.
    pub fn change_installed(
        self,
        change: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let finder = self.finder()?;
        let mut working = Store::open()?.packs()?;
        working.retain(|(_, path)| finder.load(&[path]).is_ok());
        change()?;
        for (name, path) in working {
            if let Err(Error::Pack(problems)) = finder.load(&[path]) {
                let reasons: Vec<_> = problems.into_iter().map(|it| it.message).collect();
                let warning =
                    Diagnostic::warning(format!("the installed pack `{name}` no longer loads"));
                terminal::report(&warning.help(reasons.join("; ")));
            }
        }
        Ok(())
    }
}
