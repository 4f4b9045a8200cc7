//! The page and live edits, inside a game that runs by itself.

mod answers;
mod holding;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use self::holding::Desk;
use super::api::Call;
use super::calls::Calls;
use super::server::Server;
use crate::tools::debug::{Debugger, Numbering, Observed};
use crate::tools::game::{Host, Record};
use crate::tools::live::edit::{self, Edit, Refusal};
use crate::tools::live::{Chronicle, Note, Notes};
use crate::tools::strain::Strain;
use crate::tools::views::Views;
use crate::{Error, Finder, Watcher};

/// How often a thread of its own looks for an edit.
const GLANCE: Duration = Duration::from_millis(10);
/// A page that has made no call for this long has gone, and events are no longer recorded.
const ABSENCE: Duration = Duration::from_secs(30);

/// How to start an [`Inspector`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Attachment {
    /// What the game loads its packs with.
    pub finder: Finder,
    /// The port to listen on; 0 picks any. By default, the first free one from 7070.
    pub port: Option<u16>,
    /// Nothing may change or stop the match: no edit is reloaded, and Tune, the Console and
    /// breakpoints are refused. For lockstep play.
    pub read_only: bool,
    /// More files for the page, as in [`Tools::page`](crate::tools::Tools::page).
    pub page: Vec<(String, String)>,
}

/// Reloads a running game's packs when they are edited, and shows its match in a browser.
///
/// It listens on 127.0.0.1 until it is dropped, and changes the game only inside
/// [`poll`](Self::poll). It takes no notice that the game would otherwise get. While a debugger is
/// stopped, the thread that runs the script waits.
///
/// ```no_run
/// # fn frames(game: &mut impl brevet::tools::Host) -> Result<(), brevet::Error> {
/// let mut inspector = brevet::tools::Inspector::start(&["mods/base"])?;
/// println!("Inspect at {}", inspector.address());
/// loop {
///     inspector.poll(game); // once a frame, between ticks
/// }
/// # }
/// ```
pub struct Inspector {
    /// It is not locked while a script may run.
    desk: Arc<Mutex<Desk>>,
    how: Attachment,
    notes: Notes,
    strain: Strain,
    /// `None` while no page is open.
    visit: Option<Visit>,
    chronicle: Chronicle,
    /// Counts the matches seen.
    battles: u64,
    /// Changes whenever anything that the page shows does.
    revision: u64,
    /// What the page's setup was last made from, and the revision at which that changed.
    setup: ([u64; 3], u64),
    tick: u64,
}

struct Visit {
    last_call: Instant,
    /// Whether the game itself had profiling off.
    owns_profile: bool,
    /// An editor asks for none.
    last_frame: Option<Instant>,
}

fn lock(desk: &Mutex<Desk>) -> MutexGuard<'_, Desk> {
    desk.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Inspector {
    /// Starts one for a game that loads these packs with [`Packs::load`](crate::Packs::load).
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot listen, or cannot start its threads.
    pub fn start(packs: &[impl AsRef<Path>]) -> Result<Self, Error> {
        Self::start_with(packs, Attachment::default())
    }

    /// The same, on other terms.
    ///
    /// # Errors
    /// As for [`start`](Self::start).
    pub fn start_with(packs: &[impl AsRef<Path>], how: Attachment) -> Result<Self, Error> {
        let failed = |source| Error::Io {
            path: "the inspector".into(),
            source,
        };
        let is_edited = Arc::new(AtomicBool::new(false));
        if !how.read_only {
            let (mut watcher, flag) = (Watcher::new(&how.finder, packs)?, is_edited.clone());
            let watch = move || {
                while Arc::strong_count(&flag) > 1 {
                    flag.fetch_or(watcher.poll(), Ordering::Relaxed);
                    std::thread::sleep(GLANCE);
                }
            };
            // It parses scripts, to tell one that is half written.
            let thread = std::thread::Builder::new().stack_size(crate::tools::setup::STACK_BYTES);
            thread.spawn(watch).map_err(failed)?;
        }
        let desk = Desk {
            calls: Calls::new(Server::start(how.port, &how.page).map_err(failed)?),
            debugger: Debugger::new(how.read_only),
            recorder: None,
            numbering: Numbering::default(),
            finder: how.finder.clone(),
            packs: packs.iter().map(|it| it.as_ref().to_owned()).collect(),
            is_edited,
            owes_reload: false,
        };
        Ok(Self {
            desk: Arc::new(desk.into()),
            how,
            notes: Notes::default(),
            strain: Strain::default(),
            visit: None,
            chronicle: Chronicle::default(),
            battles: 0,
            revision: 0,
            setup: Default::default(),
            tick: 0,
        })
    }

    /// Where a browser finds the page.
    pub fn address(&self) -> String {
        self.desk().calls.address()
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        lock(&self.desk)
    }

    /// Reloads what has been edited, and answers the page. Call it once a frame, between ticks, and
    /// also while the game is paused. It never waits. What comes of an edit, and any bonus that does
    /// too much for real time, goes to standard error as well as to the page.
    pub fn poll(&mut self, game: &mut impl Host) {
        self.attend(game);
    }

    fn attend(&mut self, game: &mut dyn Host) {
        let mut desk = self.desk();
        let calls = desk.calls.take(Duration::ZERO);
        let is_edited =
            desk.is_edited.swap(false, Ordering::Relaxed) | std::mem::take(&mut desk.owes_reload);
        drop(desk);
        if calls.is_some() {
            self.note_call(game);
        }
        // A script that the others run may stop, and the debugger must not be kept waiting then.
        let mut calls = calls.unwrap_or_default();
        for asked in calls.extract_if(.., |it| matches!(it.call, Call::Debug(_))) {
            asked.answer(|call| self.answer(game, call));
        }
        if is_edited {
            let note = self.reload(game).map_or_else(Refusal::note, Edit::note);
            self.tell(game, note);
        }
        for slow in self.strain.check(game.runtime()) {
            self.tell(game, Note::slow(slow));
        }
        let Some(visit) = &self.visit else {
            return;
        };
        if visit.last_call.elapsed() > ABSENCE {
            return self.end_visit(game);
        }
        self.gather(game);
        if !calls.is_empty() {
            self.observe(game);
        }
        for asked in calls {
            asked.answer(|call| self.answer(game, call));
        }
        let frames = self.desk().calls.due_frames(self.revision);
        if let Some(visit) = self.visit.as_mut().filter(|_| !frames.is_empty()) {
            visit.last_frame = Some(Instant::now());
        }
        for asked in frames {
            asked.answer(|call| self.answer(game, call));
        }
        self.observe(game);
        let Desk {
            calls, debugger, ..
        } = &mut *self.desk();
        calls.tell_debuggers(debugger, None);
    }

    /// Shows the runtime's calls to the desk, while that has a use for them.
    fn observe(&self, game: &mut dyn Host) {
        let (mut desk, shared) = (self.desk(), Arc::downgrade(&self.desk));
        let last_frame = self.visit.as_ref().and_then(|it| it.last_frame);
        let has_page = last_frame.is_some_and(|it| it.elapsed() < ABSENCE);
        desk.recorder = has_page.then(|| desk.recorder.take().unwrap_or_default());
        let is_wanted = desk.debugger.is_armed() || desk.recorder.is_some();
        game.parts_mut().0.observe(is_wanted.then(|| {
            Arc::new(move |seen: Observed| {
                if let Some(desk) = shared.upgrade() {
                    lock(&desk).observe(seen);
                }
            }) as _
        }));
    }

    fn note_call(&mut self, game: &dyn Host) {
        let last_call = Instant::now();
        let owns_profile = (self.visit.as_ref())
            .map_or_else(|| !game.runtime().is_profiling(), |it| it.owns_profile);
        self.visit = Some(Visit {
            last_call,
            owns_profile,
            last_frame: self.visit.as_ref().and_then(|it| it.last_frame),
        });
    }

    fn end_visit(&mut self, game: &mut dyn Host) {
        let runtime = game.parts_mut().0;
        runtime.tap(false);
        runtime.observe(None);
        let Desk {
            debugger, recorder, ..
        } = &mut *lock(&self.desk);
        debugger.drop_absent();
        *recorder = None;
        if self.visit.take().is_some_and(|it| it.owns_profile) {
            runtime.profile(false);
        }
    }

    fn reload(&self, game: &mut dyn Host) -> Result<Edit, Refusal> {
        let packs = self.how.finder.load(&self.desk().packs);
        let packs = packs.map_err(|error| Refusal::new(error, false))?;
        let running = game.runtime().program().share();
        if packs.changes(running.packs()).is_empty() {
            return Ok(Edit::default());
        }
        let reloaded = edit::forgivingly(&mut running.options().clone(), |options| {
            game.reload(&packs, options).inspect(|_| game.obey())
        });
        let (swap, unset) = reloaded.map_err(|error| Refusal::new(error, false))?;
        let program = game.runtime().program();
        let mut edit = Edit::new(swap, program, unset);
        if edit.files.is_empty() {
            // It took several swaps to find the values that no longer fit.
            edit.changes = program.changes(&running);
            edit.files.clone_from(&edit.changes);
        }
        edit.warnings = [packs.warnings(), program.warnings(), &packs.lints()].concat();
        // With no page open, no note of their own will follow.
        if self.visit.is_none() {
            (edit.warnings).extend(edit.dropped.iter().map(|it| it.diagnostic.clone()));
        }
        Ok(edit)
    }

    fn tell(&mut self, game: &dyn Host, note: Note) {
        if let Some(note) = self.notes.add(game.tick(), note) {
            note.tell_editors(&mut lock(&self.desk).debugger);
        }
        self.revision += 1;
    }

    /// Takes in what has happened since it was last called, and gives what scripts printed.
    fn gather(&mut self, game: &mut dyn Host) -> Vec<String> {
        let runtime = game.parts_mut().0;
        let tick = runtime.tick();
        // The game has begun another match or gone back in this one, or the page has just come.
        if !runtime.is_tapped() || tick < self.tick {
            runtime.tap(true);
            runtime.take_tapped();
            let earlier = std::mem::take(&mut self.chronicle);
            self.chronicle.effects.follow(&earlier.effects);
            self.battles += 1;
        }
        if !runtime.is_profiling() {
            runtime.profile(true);
        }
        let tapped = runtime.take_tapped().into_iter();
        let records = Vec::from_iter(tapped.map(|(tick, it)| Record::new(tick, it)));
        let houses = runtime.houses().count() as u64;
        let key = [self.battles, runtime.program().fingerprint(), houses];
        if tick == self.tick && records.is_empty() && key == self.setup.0 {
            return Vec::new();
        }
        (self.tick, self.revision) = (tick, self.revision + 1);
        if key != self.setup.0 {
            self.setup = (key, self.revision);
        }
        self.chronicle.effects.gather(game, &records);
        let news = self.chronicle.gather(game, tick, records);
        news.notes.into_iter().for_each(|it| self.tell(game, it));
        news.printed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::battle::{Battle, Rules, Tools};
    use crate::tools::game::{HouseSetup, Spawn};
    use crate::{Description, Options, Pack, Packs, UnitType, Vocabulary};

    /// The titles of the notes of a game with so many units, whose one rule spends 150,000 fuel a tick.
    fn notes_with(units: usize) -> Vec<serde_json::Value> {
        let script =
            "rule('r', { every = 1, tick = function() for _ = 1, 150000 do end end }) enable('r')";
        let files = [
            ("mod.toml", "name = 'p'\nversion = '1.0.0'\napi = 1"),
            ("a.lua", script),
        ];
        let packs = Packs::resolve([Pack::from_files(files).unwrap()]).unwrap();
        // Real time then leaves 60,000 a tick.
        let mut game = Description::new("g", Vocabulary::new(1000));
        game.catalogue
            .types
            .push(UnitType::new("cart", "vehicle", 1, 1));
        let tools = Arc::new(Tools::described(game));
        let mut game =
            Battle::empty(Rules::load(&tools, &packs, &Options::default()).unwrap()).unwrap();
        let house = game.add_house(&HouseSetup::default()).unwrap();
        for _ in 0..units {
            game.spawn(&Spawn::new("cart", house)).unwrap();
        }
        let how = Attachment {
            port: Some(0),
            read_only: true,
            ..Attachment::default()
        };
        let mut inspector = Inspector::start_with(&["p"], how).unwrap();
        for _ in 0..=1024 {
            inspector.poll(&mut game);
            game.step();
        }
        let notes = inspector.notes.all().iter();
        notes
            .map(|it| serde_json::json!(it)["title"].take())
            .collect()
    }

    #[test]
    fn with_no_page_open_it_names_a_heavy_rule_unless_the_battle_is_large_enough_for_that() {
        assert_eq!(notes_with(10), ["`p.r` slows the battle down"]);
        assert!(notes_with(800).is_empty());
    }

    #[test]
    fn read_only_it_shows_the_match_and_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| std::fs::write(folder.path().join(file), text);
        write("mod.toml", "name = 'p'\nversion = '1.0.0'\napi = 1").unwrap();
        write("a.lua", "rule('r', { params = { n = 1 } }) enable('r')").unwrap();
        let tools = Arc::new(Tools::described(Description::new("g", Vocabulary::new(1))));
        let packs = Packs::load(&[folder.path()]).unwrap();
        let mut game =
            Battle::empty(Rules::load(&tools, &packs, &Options::default()).unwrap()).unwrap();

        for read_only in [true, false] {
            let how = Attachment {
                port: Some(0),
                read_only,
                ..Attachment::default()
            };
            let mut inspector = Inspector::start_with(&[folder.path()], how).unwrap();
            // The other holder is the thread that watches the files.
            assert_eq!(
                Arc::strong_count(&inspector.desk().is_edited) == 1,
                read_only
            );
            let before = game.runtime().program().fingerprint();
            let mut ask = |name, body: &str| {
                let call = Call::parse(name, body.as_bytes()).unwrap();
                inspector.answer(&mut game, call).is_ok()
            };
            assert!(ask("knobs", "{}"));
            assert_eq!(ask("eval", r#"{ "source": "1" }"#), !read_only);
            assert_eq!(
                ask("set", r#"{ "key": "p.r.n", "value": "2" }"#),
                !read_only
            );
            let after = game.runtime().program().fingerprint();
            assert_eq!(after == before, read_only);
        }
    }
}
