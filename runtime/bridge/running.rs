//! A match, the guard around each call to it, and its life from start to save.

use std::cell::{Cell, RefCell, RefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};

use brevet::tools::Inspector;
use brevet::{Command, Diagnostic, Options, Packs, Runtime, Swap, View, Watcher};
use serde::de::IgnoredAny;

use crate::asking::Asking;
use crate::callbacks::{Callbacks, Lent};
use crate::error::{Error, ErrorKind};
use crate::pinning::stay_loaded;
use crate::setup::Setup;
use crate::words::Words;

/// A runtime with its game's callbacks.
///
/// Every method takes `&self`, because a callback can reach the match that is calling it. It may then
/// read, and is refused anything else.
pub struct Match<C> {
    callbacks: C,
    pub(crate) setup: Setup,
    runtime: RefCell<Runtime>,
    asking: Asking,
    pub(crate) inspector: RefCell<Option<Inspector>>,
    pub(crate) polled_reload: Cell<Option<Result<Vec<String>, Error>>>,
    watcher: RefCell<Option<Watcher>>,
    /// The command that the runtime last gave.
    pub(crate) command: RefCell<Option<Command>>,
    /// Whether the game has yet to get it, since a callback failed on the way.
    pub(crate) is_command_held: Cell<bool>,
    has_panicked: Cell<bool>,
}

impl<C: Callbacks> Match<C> {
    /// Loads and compiles the packs, shows the game their data, and starts at tick 0.
    pub fn new(setup: &Setup, callbacks: C, seed: u64) -> Result<Self, Error> {
        let program = setup.compile(&setup.load()?, &setup.options)?;
        let asking = Asking::default();
        let world = Lent::new(&callbacks, &setup.words, &asking);
        world.kept("use_data", callbacks.use_data(program.data()));
        world.verdict()?;
        Ok(Self {
            callbacks,
            setup: setup.clone(),
            runtime: Runtime::new(program, seed).into(),
            asking,
            inspector: RefCell::default(),
            polled_reload: Cell::default(),
            watcher: RefCell::default(),
            command: RefCell::default(),
            is_command_held: false.into(),
            has_panicked: false.into(),
        })
    }

    /// The game's words.
    #[inline]
    pub fn words(&self) -> &Words {
        &self.setup.words
    }

    /// The game's callbacks.
    pub fn callbacks(&self) -> &C {
        &self.callbacks
    }

    #[inline]
    pub(crate) fn borrow(&self) -> Result<RefMut<'_, Runtime>, Error> {
        self.runtime
            .try_borrow_mut()
            .map_err(|_| Error::reentered())
    }

    #[inline]
    fn check_sound(&self) -> Result<(), Error> {
        const MESSAGE: &str =
            "an earlier fault in Brevet has stopped this match: load a save, or restart it";
        match self.has_panicked.get() {
            true => Err(Error::new(ErrorKind::Panic, MESSAGE)),
            false => Ok(()),
        }
    }

    /// Lends the callbacks to a job. A panic may leave it half done, so nobody sees the match after one.
    #[inline]
    pub(crate) fn guard<R>(
        &self,
        job: impl FnOnce(&Lent<C>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.check_sound()?;
        let world = Lent::new(&self.callbacks, self.words(), &self.asking);
        match catch_unwind(AssertUnwindSafe(|| job(&world))) {
            Ok(result) => world.verdict().and(result),
            Err(panic) => {
                self.has_panicked.set(true);
                Err(Error::of_panic(&*panic))
            }
        }
    }

    /// For whatever changes the match or asks the game.
    #[inline]
    pub(crate) fn act<R>(
        &self,
        job: impl FnOnce(&mut Runtime, &Lent<C>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.guard(|world| job(&mut *self.borrow()?, world))
    }

    /// For what only reads, and so may be done inside a callback.
    #[inline]
    pub(crate) fn look<R>(&self, read: impl FnOnce(&View) -> Result<R, Error>) -> Result<R, Error> {
        self.check_sound()?;
        match self.runtime.try_borrow() {
            Ok(runtime) => read(&runtime),
            Err(_) => (self.asking.read(read)).unwrap_or_else(|| Err(Error::reentered())),
        }
    }

    /// For what replaces all of the state, and so mends a match that has panicked.
    fn replace_state(
        &self,
        job: impl FnOnce(&mut Runtime, &Lent<C>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let had_panicked = self.has_panicked.take();
        let mut is_replaced = false;
        let result = self.act(|runtime, world| {
            job(runtime, world)?;
            world.forgive();
            is_replaced = true;
            self.is_command_held.set(false);
            *self.command.borrow_mut() = None;
            Ok(())
        });
        if had_panicked && !is_replaced {
            self.has_panicked.set(true);
        }
        result
    }

    pub(crate) fn check_obeyed(&self) -> Result<(), Error> {
        match self.is_command_held.get() {
            true => Err(Error::usage(
                "commands are still waiting: obey them all first",
            )),
            false => Ok(()),
        }
    }

    /// Begins another match under the running scripts, with no houses or units.
    pub fn restart(&self, seed: u64) -> Result<(), Error> {
        self.replace_state(|runtime, _| {
            let running = runtime.program();
            let program = self.setup.compile(running.packs(), running.options())?;
            *runtime = Runtime::new(program, seed);
            Ok(())
        })
    }

    /// The runtime's state, as the text of a save that holds nothing of the game's.
    pub fn save(&self) -> Result<String, Error> {
        self.check_obeyed()?;
        self.act(|runtime, _| Ok(brevet::encode_save(&runtime.snapshot(), &())?))
    }

    /// Goes on from a save. The game must answer for its units already.
    pub fn load(&self, save: &[u8]) -> Result<(), Error> {
        self.replace_state(|runtime, world| {
            let (snapshot, IgnoredAny) = brevet::decode_save(save)?;
            Ok(runtime.restore(world, snapshot)?)
        })
    }

    /// A hash of the state, for lockstep peers to compare.
    pub fn checksum(&self) -> Result<u64, Error> {
        self.act(|runtime, _| Ok(runtime.snapshot().checksum()))
    }

    /// A hash of the scripts, data and options, for the same.
    pub fn fingerprint(&self) -> Result<u64, Error> {
        self.act(|runtime, _| Ok(runtime.program().fingerprint()))
    }

    /// Whether a pack has been edited since this last said so. The first call starts the watch.
    pub fn is_edited(&self) -> Result<bool, Error> {
        self.act(|runtime, _| {
            let mut watcher = self.watcher.borrow_mut();
            if let Some(watcher) = &mut *watcher {
                return Ok(watcher.poll());
            }
            stay_loaded();
            *watcher = Some(Watcher::new(&self.setup.finder, &self.setup.packs)?);
            let is_same = |it: Packs| it.changes(runtime.program().packs()).is_empty();
            Ok(!self.setup.load().is_ok_and(is_same))
        })
    }

    /// Reads the packs again, and goes on under them. Gives what changed, a line each.
    pub fn reload(&self) -> Result<Vec<String>, Error> {
        self.check_obeyed()?;
        self.act(|runtime, world| {
            let options = runtime.program().options().clone();
            let swap = self.swap(runtime, world, &self.setup.load()?, &options)?;
            world.forgive();
            Ok(swap.changes)
        })
    }

    pub(crate) fn swap(
        &self,
        runtime: &mut Runtime,
        world: &Lent<C>,
        packs: &Packs,
        options: &Options,
    ) -> Result<Swap, brevet::Error> {
        let program = self.setup.compile(packs, options)?;
        let swap = match self.callbacks.use_data(program.data()) {
            Ok(()) => runtime.swap(world, program),
            Err(why) => {
                Err(Diagnostic::error(format!("the game refuses the packs' data: {why}")).into())
            }
        };
        if swap.is_err() {
            world.kept(
                "use_data",
                self.callbacks.use_data(runtime.program().data()),
            );
        }
        swap
    }
}

#[cfg(test)]
mod tests {
    use brevet::{HouseId, UnitId, Value};

    use super::*;
    use crate::Word;

    /// Its `use_data` is all that these tests reach.
    struct Idle;

    impl Callbacks for Idle {
        fn answer(&self, _: Word, _: &[Value]) -> Result<Value, String> {
            unreachable!()
        }
        fn base_stat(&self, _: UnitId, _: Word, _: Option<&str>) -> Result<Option<f64>, String> {
            unreachable!()
        }
        fn allied(&self, _: HouseId, _: HouseId) -> Result<bool, String> {
            unreachable!()
        }
        fn distance(&self, _: [f64; 2], _: [f64; 2]) -> Result<Option<f64>, String> {
            unreachable!()
        }
        fn why_not_target(&self, _: HouseId, _: UnitId, _: bool) -> Result<Option<String>, String> {
            unreachable!()
        }
        fn why_not_aim(&self, _: UnitId) -> Result<Option<String>, String> {
            unreachable!()
        }
        fn aside(&self, _: bool) -> Result<(), String> {
            unreachable!()
        }
        fn use_data(&self, _: &Value) -> Result<(), String> {
            Ok(())
        }
        fn obey(&self) -> Result<(), String> {
            unreachable!()
        }
        fn look(&self, _: &str, _: &[Value]) -> Result<Value, String> {
            unreachable!()
        }
    }

    #[test]
    fn after_a_panic_nobody_sees_the_match_until_a_save_is_loaded() {
        let setup = Setup::new("format = 1\nname = 'g'\nticks_per_second = 1").unwrap();
        let running = Match::new(&setup, Idle, 1).unwrap();
        assert!(running.next_command(|_| ()).unwrap().is_none());
        let save = running.save().unwrap();

        let half_done = running.act::<()>(|runtime, _| {
            runtime.advance();
            panic!("out of cheese")
        });
        assert_eq!(
            half_done.unwrap_err().to_string(),
            "a fault in Brevet: out of cheese"
        );
        assert_eq!(running.tick().unwrap_err().kind, ErrorKind::Panic);
        assert_eq!(running.load(b"no save").unwrap_err().kind, ErrorKind::Save);
        assert_eq!(running.advance().unwrap_err().kind, ErrorKind::Panic);

        running.load(save.as_bytes()).unwrap();
        assert_eq!(running.tick().unwrap(), 0);
    }
}
