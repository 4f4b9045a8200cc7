//! The inspector, in a game of another language.

use std::cell::RefMut;

use brevet::tools::{Attachment, Host, Inspector, Looks};
use brevet::{Options, Packs, Runtime, Swap, World};

use crate::callbacks::{Callbacks, Lent};
use crate::error::Error;
use crate::pinning::stay_loaded;
use crate::running::Match;

/// A match for the length of one poll.
pub(crate) struct Polled<'a, C> {
    pub running: &'a Match<C>,
    pub world: &'a Lent<'a, C>,
    /// Given back while the game obeys, for which it calls the match.
    runtime: Option<RefMut<'a, Runtime>>,
}

const LENT: &str = "it is given back only inside `obey`";

impl<C: Callbacks> Host for Polled<'_, C> {
    fn parts(&self) -> (&Runtime, &dyn World) {
        (self.runtime.as_ref().expect(LENT), self.world)
    }

    fn parts_mut(&mut self) -> (&mut Runtime, &dyn World) {
        (self.runtime.as_mut().expect(LENT), self.world)
    }

    fn obey(&mut self) {
        self.runtime = None;
        self.world.kept("obey", self.world.callbacks.obey());
        self.runtime = self.running.borrow().ok();
    }

    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap, brevet::Error> {
        let runtime = self.runtime.as_mut().expect(LENT);
        let swap = self.running.swap(runtime, self.world, packs, options);
        self.running.polled_reload.set(Some(match &swap {
            Ok(swap) => Ok(swap.changes.clone()),
            Err(brevet::Error::Pack(problems)) => Err(brevet::Error::Pack(problems.clone()).into()),
            Err(other) => Err(Error::usage(other)),
        }));
        swap
    }

    fn looks(&self) -> &dyn Looks {
        self
    }
}

impl<C: Callbacks> Match<C> {
    fn inspector(&self) -> Result<RefMut<'_, Option<Inspector>>, Error> {
        self.borrow()?;
        self.inspector
            .try_borrow_mut()
            .map_err(|_| Error::reentered())
    }

    /// Starts an inspector on 127.0.0.1, and gives the page's address. With no port it takes the first
    /// free one from 7070.
    pub fn attach(&self, port: Option<u16>, read_only: bool) -> Result<String, Error> {
        let mut inspector = self.inspector()?;
        if inspector.is_some() {
            return Err(Error::usage(
                "an inspector is attached already: detach it first",
            ));
        }
        stay_loaded();
        let mut how = Attachment::default();
        (how.finder, how.port, how.read_only) = (self.setup.finder.clone(), port, read_only);
        how.page = Vec::from_iter(self.setup.page.clone());
        Ok(inspector
            .insert(Inspector::start_with(&self.setup.packs, how)?)
            .address())
    }

    /// Stops the inspector, if there is one.
    pub fn detach(&self) -> Result<(), Error> {
        self.inspector().map(|mut it| *it = None)
    }

    /// Lets the inspector reload what has been edited, and answer the page. Without one it does nothing.
    pub fn poll(&self) -> Result<(), Error> {
        let Some(inspector) = &mut *self.inspector()? else {
            return Ok(());
        };
        self.check_obeyed()?;
        self.guard(|world| {
            inspector.poll(&mut Polled {
                running: self,
                world,
                runtime: Some(self.borrow()?),
            });
            Ok(())
        })
    }

    /// What came of the inspector's last reload since this was asked, as [`reload`](Self::reload) gives
    /// it. Packs that cannot even be read never get that far.
    pub fn take_polled_reload(&self) -> Option<Result<Vec<String>, Error>> {
        self.polled_reload.take()
    }

    /// Whether there is an inspector.
    pub fn is_attached(&self) -> bool {
        // It is borrowed only while it is polled.
        self.inspector.try_borrow().map_or(true, |it| it.is_some())
    }
}
