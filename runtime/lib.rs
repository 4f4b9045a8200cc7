//! A Lua mod runtime for strategy games.
//!
//! Your game owns its world. Brevet owns what mods add to it: XP and ranks, who holds which bonus,
//! stat modifiers, statuses, timers and script state. Its goals, in order:
//!
//! 1. **No script can break a match.** Handlers are sandboxed, budgeted and all-or-nothing.
//! 2. **Determinism.** The same packs and seed give the same match, also across a save.
//! 3. **Hot reload.** All state is native, so new code takes over a running match.
//! 4. **Speed.** A stat, or an event that nobody hears, runs no Lua.
//!
//! # A whole host
//!
//! Declare a [`Vocabulary`], compile some [`Packs`] into a [`Program`], and start a [`Runtime`].
//! Then tell it what happens, lend it your [`World`], and obey the [`Command`]s that come back.
//!
//! ```
//! use std::collections::HashMap;
//! use brevet::*;
//!
//! struct Game { hp: HashMap<UnitId, i64> }
//!
//! impl World for Game {
//!     // This game offers one field, so it need not look at which is asked for.
//!     fn answer(&self, _: &View, _: QueryId, args: &[Value]) -> Value {
//!         args[0].as_unit().map(|unit| self.hp[&unit]).into()
//!     }
//! }
//!
//! let mut words = Vocabulary::new(15); // ticks a second
//! let damage_dealt = words.event("damage_dealt", &["attacker", "victim", "lost"])?;
//! let heal = words.command("unit.heal")?;
//! words.query("unit.hp")?;
//!
//! // A real game would use `Packs::load(&["mods/vampires"])`.
//! let packs = Packs::resolve([Pack::from_files([
//!     ("mod.toml", "name = 'vampires'\nversion = '1.0.0'\napi = 1"),
//!     ("bite.lua", r#"
//!         bonus("bite", { on = { damage_dealt = function(self, hit)
//!           if self.unit.hp < 100 then self.unit:heal(hit.lost / 2) end
//!         end } })
//!         grant("bite", { to = "bat" })"#),
//! ])?])?;
//! let catalogue = [UnitType::new("bat", "aircraft", 50, 100)].into_iter().collect();
//! let program = Program::compile(&packs, &words, catalogue, &Options::default())?;
//!
//! let mut runtime = Runtime::new(program, 7); // the seed
//! let house = runtime.add_house("night", None, Table::default());
//! let bat = runtime.spawn("bat", house, 0, &Cause::new("scenario"))?;
//! let prey = runtime.spawn("bat", house, 0, &Cause::new("scenario"))?;
//! let mut game = Game { hp: HashMap::from([(bat, 40), (prey, 100)]) };
//!
//! // One tick, in which the bat bites.
//! runtime.advance();
//! game.hp.insert(prey, 70);
//! runtime.emit(&game, damage_dealt, &Cause::new("weapon"), &[bat.into(), prey.into(), 30.into()]);
//! while let Some(command) = runtime.next_command(&game) {
//!     if let [Value::Unit(unit), Value::Number(hp)] = command.args[..] && command.id == heal {
//!         game.hp.insert(unit, game.hp[&unit] + hp as i64);
//!     }
//! }
//! assert_eq!(game.hp[&bat], 55);
//! # Ok::<(), Error>(())
//! ```
//!
//! # Going further
//!
//! | To | Use |
//! |---|---|
//! | let scripts change or cancel what is about to happen | [`Runtime::before`] |
//! | apply bonuses to your numbers | [`View::stat`] |
//! | give players their casts, and show meters | [`View::casts`], [`Runtime::cast`], [`Runtime::choose_casts`], [`View::meters`] |
//! | show what scripts draw | [`Runtime::drawings`] |
//! | add events, stats and commands of your own | [`Vocabulary::declare`] |
//! | read your data from packs | [`Packs::data`] |
//! | reload | [`Runtime::swap`], and `Watcher` to know when |
//! | save, resume and rewind | [`Runtime::snapshot`], [`write_save`], [`Runtime::resume`] |
//! | tell what a reload or resume could not carry over | [`Runtime::dropped`] |
//! | make scripts pay for your own work | [`View::charge`], [`Runtime::charge`] |
//! | say why you did not obey a command | [`Runtime::ignored`] |
//! | check lockstep | [`Program::fingerprint`], [`Snapshot::checksum`] |
//! | say why two peers' fingerprints differ | [`Program::makeup`] |
//! | let the `brevet` command check packs for your game | [`Description`] |
//! | show script output and errors | [`Runtime::take_notices`] |
//!
//! # Features
//!
//! A game turns off the default feature, `cli`, which builds the `brevet` command.
//!
//! - `send` makes [`Runtime`] and [`Program`] `Send` and `Sync`.
//! - `watch` adds `Watcher`, which says when a pack's files have been saved.
//! - `zip` reads packs from zip files.
//! - `tools` adds the module `tools`, and both of those: the page, and a command of the game's own.

mod core;
mod packs;
#[cfg(feature = "tools")]
pub mod tools;

pub use self::core::catalogue::{Catalogue, UnitType};
pub use self::core::description::Description;
pub use self::core::dropped::Dropped;
pub use self::core::limits::Limits;
pub use self::core::program::{
    DefinitionInfo, Difference, GrantInfo, Makeup, Options, Program, ScriptNames, SettingInfo,
};
pub use self::core::runtime::{
    Amendment, Carried, Drawing, Failure, Notice, Progress, Runtime, Swap, Timing, Work,
};
pub use self::core::save::{decode_save, encode_save, read_save, write_save};
pub use self::core::state::{
    CastInfo, Cause, Command, Held, Holder, Meter, Modifier, Snapshot, View, World,
};
pub use self::core::vocabulary::{
    CommandId, Entry, EntryKind, EventId, Field, QueryId, StatId, StatusId, Vocabulary,
};
#[cfg(feature = "watch")]
pub use self::packs::Watcher;
pub use self::packs::error::{Diagnostic, Error, Location, Severity, near_miss};
pub use self::packs::file::AtomicFile;
pub use self::packs::value::{HouseId, Key, Table, UnitId, Value};
pub use self::packs::{Data, FileChange, Finder, Pack, Packs, Salvage};
