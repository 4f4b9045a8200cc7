//! The node: its properties, its signals, and a match's life from start to save.
//!
//! The comments on what GDScript sees are also Godot's help.

mod actions;
mod reading;

use std::rc::Rc;

use brevet_bridge::{Error, ErrorKind, Setup};
use godot::builtin::AnyDictionary;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Os};
use godot::prelude::*;

use crate::answers::check_question;
use crate::cause::BrevetCause;
use crate::state::{Running, State};
use crate::{files, values};

#[derive(GodotConvert, Var, Export, Clone, Copy)]
#[godot(via = i64)]
pub enum Inspect {
    Never,
    InDebugBuilds,
    Always,
}

/// Runs Lua mods for one match of a strategy game.
///
/// Give it a `game.toml` and packs, [method answer] what scripts ask, connect [signal command], and
/// [method start]. Units and houses are ints. A cause is a name, or a command's [BrevetCause].
///
/// A call that fails returns false, null, 0 or an empty value, and emits [signal failed].
/// Use it from the main thread.
#[derive(GodotClass)]
#[class(base = Node)]
pub struct Brevet {
    base: Base<Node>,
    state: Rc<State>,
    /// The `game.toml`, which lists the words that the game offers.
    #[export(file = "*.toml")]
    game: GString,
    /// The packs to load: paths, as in `res://packs/base`, or the names of installed ones.
    #[export]
    packs: PackedStringArray,
    /// Where installed packs are, as folders or zips.
    #[export]
    pack_folders: PackedStringArray,
    /// The scripts' luck.
    #[export]
    seed: i64,
    /// A value for each `pack.setting` or `pack.bonus.param` that the match changes.
    #[export]
    settings: VarDictionary,
    /// Bonuses and rules to leave out.
    #[export]
    without: PackedStringArray,
    /// Budgets of scripts to change, by name.
    #[export]
    limits: VarDictionary,
    /// Whether packs are reloaded as they are edited. An inspector does that in any case.
    #[export]
    live_edits: bool,
    /// When [method start] attaches an inspector: 0 never, 1 in debug builds, 2 always.
    #[export]
    inspector: Inspect,
    /// The text of each file of the game's own for the inspector's page, by a name such as `main.js`.
    #[export]
    page_files: VarDictionary,
}

#[godot_api]
impl INode for Brevet {
    fn init(base: Base<Node>) -> Self {
        Self {
            state: State::new(base.to_init_gd().instance_id()),
            base,
            game: GString::new(),
            packs: PackedStringArray::new(),
            pack_folders: [GString::from("user://packs")].into(),
            seed: 0,
            settings: VarDictionary::new(),
            without: PackedStringArray::new(),
            limits: VarDictionary::new(),
            live_edits: false,
            inspector: Inspect::Never,
            page_files: VarDictionary::new(),
        }
    }

    // Unlike `_process`, this signal goes on in a pause, and no script that extends the node replaces it.
    fn on_notification(&mut self, what: NodeNotification) {
        let is_entering = what == NodeNotification::ENTER_TREE;
        if (is_entering || what == NodeNotification::EXIT_TREE)
            && let Some(mut tree) = Engine::singleton().get_main_loop()
        {
            let poll = self.base().callable("poll");
            if is_entering {
                tree.connect("process_frame", &poll);
            } else {
                tree.disconnect("process_frame", &poll);
            }
        }
    }
}

impl Drop for Brevet {
    fn drop(&mut self) {
        self.state.forget();
    }
}

fn state(this: &Gd<Brevet>) -> Rc<State> {
    this.bind().state.clone()
}

/// One call to the running match. `None` if it failed.
fn with<R>(this: &Gd<Brevet>, job: impl FnOnce(&Running) -> Result<R, Error>) -> Option<R> {
    let state = state(this);
    state.attempt(|| job(&*state.running()?))
}

fn texts(given: &PackedStringArray) -> Vec<String> {
    given.as_slice().iter().map(GString::to_string).collect()
}

impl Brevet {
    fn described(&self) -> Result<Setup, Error> {
        let path = self.game.to_string();
        if path.is_empty() {
            return Err(Error::usage(
                "set the property `game` to the path of a game.toml",
            ));
        }
        let bytes = files::read(&path)?;
        let refuse = |_| Error::new(ErrorKind::Pack, format!("`{path}` is not UTF-8"));
        Setup::new(str::from_utf8(bytes.as_slice()).map_err(refuse)?)
    }

    fn setup(&self) -> Result<Setup, Error> {
        let mut setup = self.described()?;
        for folder in texts(&self.pack_folders) {
            files::add_folder(&mut setup, &folder);
        }
        files::add_packs(&mut setup, &texts(&self.packs))?;
        for name in texts(&self.without) {
            setup.without(&name);
        }
        for (key, value) in AnyDictionary::iter_shared(&self.settings) {
            // Only what Lua can hold: an Object's text would be a script's to make.
            values::read(&value, values::ANY)?;
            setup.set(&name_of(&key)?, &value.to_string());
        }
        for (key, value) in AnyDictionary::iter_shared(&self.limits) {
            let name = name_of(&key)?;
            let refuse = |_| Error::usage(format!("the limit `{name}` must be an int"));
            setup.limit(
                &name,
                values::count("a limit", value.try_to().map_err(refuse)?)?,
            )?;
        }
        for (key, text) in AnyDictionary::iter_shared(&self.page_files) {
            let refuse = || Error::usage("`page_files` must have Strings for values");
            setup.add_page_file(name_of(&key)?, values::text(&text).ok_or_else(refuse)?);
        }
        Ok(setup)
    }
}

fn name_of(key: &Variant) -> Result<String, Error> {
    values::text(key)
        .ok_or_else(|| Error::usage("settings, limits and page files must have names for keys"))
}

#[godot_api]
impl Brevet {
    /// A script has ordered something, during [method obey]. `args` has the arguments by name, and under
    /// `unit` or `house` what it was called on. The handler may call the node.
    #[signal]
    fn command(name: GString, args: VarDictionary, cause: Gd<BrevetCause>);

    /// A script has printed, been warned or failed: see `kind` and `text`. With nothing connected, the
    /// text goes to Godot's output.
    #[signal]
    fn notice(notice: VarDictionary);

    /// The match goes on under edited packs.
    #[signal]
    fn reloaded(changes: PackedStringArray);

    /// An edit is at fault, and the match goes on as it was. `error` is as in [method get_error].
    #[signal]
    fn reload_refused(error: VarDictionary);

    /// A call has failed. `error` is as in [method get_error]. With nothing connected, Godot logs it.
    #[signal]
    fn failed(error: VarDictionary);

    /// Says what answers a field or a query, such as `unit.hp`. It gets the unit or the house, and then
    /// the arguments. It may read from the node, and must change nothing.
    ///
    /// These are optional: `use_data(data)`, `base_stat(unit, stat, weapon)`, `allied(house, house)`,
    /// `distance(x, y, x, y)`, `why_not_target(house, target, is_sought)`, `why_not_aim(unit)` and
    /// `aside(begins)`. `use_data` and the two `why_not` refuse by returning a reason. The manual has those
    /// for the page, such as `facts(unit)`.
    #[func(gd_self)]
    fn answer(this: Gd<Self>, name: String, callable: Callable) -> bool {
        let state = state(&this);
        let give = || {
            if let Ok(running) = state.running() {
                check_question(running.words(), &name)?;
            }
            if !callable.is_valid() {
                return Err(Error::usage(format!(
                    "the Callable for `{name}` is not valid"
                )));
            }
            Ok(state.answers.borrow_mut().insert(name, callable))
        };
        state.attempt(give).is_some()
    }

    /// Loads the packs, and begins a match with the properties as they are now. If they do not load,
    /// any match before it goes on.
    #[func(gd_self)]
    fn start(this: Gd<Self>) -> bool {
        let (state, seed) = (state(&this), this.bind().seed);
        let is_inspected = match this.bind().inspector {
            Inspect::Never => false,
            Inspect::InDebugBuilds => Os::singleton().is_debug_build(),
            Inspect::Always => true,
        };
        let start = || {
            let setup = this.bind().setup()?;
            let running = state.start(&setup, seed.cast_unsigned())?;
            if is_inspected {
                // The match has begun, and can do without.
                match running.attach(None, false) {
                    Ok(address) => godot_print!("Brevet: inspect at {address}"),
                    Err(error) => godot_warn!("Brevet: {error}"),
                }
            }
            Ok(())
        };
        state.attempt(start).is_some()
    }

    /// Ends the match, and its inspector.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) -> bool {
        let state = state(&this);
        state.attempt(|| state.stop()).is_some()
    }

    /// Whether a match has been started, and not stopped.
    #[func]
    fn is_running(&self) -> bool {
        self.state.running().is_ok()
    }

    /// Begins again from [member seed], with no houses or units. The scripts and the inspector stay.
    #[func(gd_self)]
    fn restart(this: Gd<Self>) -> bool {
        let seed = this.bind().seed.cast_unsigned();
        with(&this, |it| it.restart(seed)).is_some()
    }

    /// Why the last call failed, or an empty Dictionary. It has `kind`, `text` and `problems`.
    #[func]
    fn get_error(&self) -> VarDictionary {
        self.state.error()
    }

    /// The `game.toml` as the tools write it. It needs no match.
    #[func(gd_self)]
    fn describe(this: Gd<Self>) -> String {
        let describe = || Ok(this.bind().described()?.describe());
        state(&this).attempt(describe).unwrap_or_default()
    }

    /// Emits [signal command] for each that is waiting, and runs due timers. Call it after
    /// [method advance], and after spawning or raising events. Inside a handler of that signal it does
    /// nothing, since the rest follow anyway.
    #[func(gd_self)]
    fn obey(this: Gd<Self>) -> bool {
        let state = state(&this);
        state.attempt(|| state.obey()).is_some()
    }

    /// Takes up edits, serves the inspector, and emits notices. A node in the tree does this each frame.
    #[func(gd_self)]
    fn poll(this: Gd<Self>) {
        let (state, live_edits) = (state(&this), this.bind().live_edits);
        if state.running().is_ok() {
            state.attempt(|| state.poll(live_edits));
        }
    }

    /// Reads the packs again now, and obeys what comes of that.
    #[func(gd_self)]
    fn reload(this: Gd<Self>) -> bool {
        let state = state(&this);
        with(&this, |it| state.reloaded(&it.reload()?)).is_some()
    }

    /// Starts an inspector on this machine, and returns the page's address. With no port it takes the
    /// first free one from 7070. One that is `read_only` changes nothing, as lockstep play needs.
    #[func(gd_self)]
    fn attach(
        this: Gd<Self>,
        #[opt(default = -1)] port: i64,
        #[opt(default = false)] read_only: bool,
    ) -> String {
        let port = (port != -1).then(|| values::count("a port", port));
        with(&this, |it| it.attach(port.transpose()?, read_only)).unwrap_or_default()
    }

    /// Stops the inspector.
    #[func(gd_self)]
    fn detach(this: Gd<Self>) -> bool {
        with(&this, Running::detach).is_some()
    }

    /// The scripts' state, to keep inside the game's own save.
    #[func(gd_self)]
    fn save(this: Gd<Self>) -> String {
        with(&this, Running::save).unwrap_or_default()
    }

    /// Goes on from what [method save] gave, as a String or as its UTF-8. Put the game's own units back
    /// first, and call [method obey] afterwards.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, save: Variant) -> bool {
        // The crate would convert anything at all to a packed array.
        let bytes = match save.get_type() {
            VariantType::PACKED_BYTE_ARRAY => Some(save.to::<PackedByteArray>().to_vec()),
            _ => values::text(&save).map(String::into_bytes),
        };
        let bytes = bytes.ok_or_else(|| Error::usage("a save is a String or a PackedByteArray"));
        with(&this, |it| it.load(&bytes?)).is_some()
    }

    /// A hash of the state in 16 hex digits, for lockstep peers to compare.
    #[func(gd_self)]
    fn checksum(this: Gd<Self>) -> String {
        with(&this, |it| Ok(format!("{:016x}", it.checksum()?))).unwrap_or_default()
    }

    /// The same of the scripts, data and options.
    #[func(gd_self)]
    fn fingerprint(this: Gd<Self>) -> String {
        with(&this, |it| Ok(format!("{:016x}", it.fingerprint()?))).unwrap_or_default()
    }
}
