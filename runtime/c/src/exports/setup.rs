//! Setting a game up.

use std::ffi::{c_char, c_void};

use brevet_bridge::{Error, Setup, WordKind};

use super::{SETUPS, brevet_setup};
use crate::host::brevet_word;
use crate::pointers::{Out, items, text};
use crate::status::{brevet_status, run};
use crate::value::{brevet_value, give};

/// What a `brevet_word` stands for.
pub type brevet_word_kind = u32;
pub const BREVET_EVENT: brevet_word_kind = 1;
/// A field or a query.
pub const BREVET_QUERY: brevet_word_kind = 2;
pub const BREVET_COMMAND: brevet_word_kind = 3;
pub const BREVET_STAT: brevet_word_kind = 4;
pub const BREVET_STATUS: brevet_word_kind = 5;

/// A file of a pack that is in memory.
#[repr(C)]
pub struct brevet_file {
    /// Inside the pack, with `/` between folders.
    pub path: *const c_char,
    pub bytes: *const c_void,
    pub size: usize,
}

fn change(
    setup: *const brevet_setup,
    body: impl FnOnce(&mut Setup) -> Result<(), Error>,
) -> brevet_status {
    run(|| SETUPS.with_mut(setup, |it| it.as_deref_mut().map_or(Ok(()), body))?)
}

/// Starts a setup from the text of a game.toml. It is yours: free it with `brevet_setup_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_new(
    game_toml: *const c_char,
    setup: *mut *mut brevet_setup,
) -> brevet_status {
    run(|| {
        let out = Out::new(setup, "setup")?;
        let made = Setup::new(&text(game_toml, "game_toml")?)?;
        SETUPS.insert(made).map(|it| out.put(it))
    })
}

/// Null is no error. The matches that were made from it go on.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_setup_free(setup: *mut brevet_setup) -> brevet_status {
    run(|| SETUPS.free(setup))
}

/// Looks up a word that the game.toml offers. It holds for every match of that game.toml.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_word(
    setup: *const brevet_setup,
    kind: brevet_word_kind,
    name: *const c_char,
    word: *mut brevet_word,
) -> brevet_status {
    run(|| {
        let kind = match kind {
            BREVET_EVENT => WordKind::Event,
            BREVET_QUERY => WordKind::Query,
            BREVET_COMMAND => WordKind::Command,
            BREVET_STAT => WordKind::Stat,
            BREVET_STATUS => WordKind::Status,
            _ => return Err(Error::usage(format!("{kind} is no kind of word"))),
        };
        let (name, out) = (text(name, "name")?, Out::new(word, "word")?);
        SETUPS
            .with(setup, |it| it.words().find(kind, &name))
            .map(|it| out.put(it.0))
    })
}

/// Gives you the text of the game.toml to ship to modders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_describe(
    setup: *const brevet_setup,
    game_toml: *mut brevet_value,
) -> brevet_status {
    run(|| {
        let out = Out::new(game_toml, "game_toml")?;
        SETUPS
            .with(setup, |it| Ok(it.describe()))
            .map(|it| give(out, it))
    })
}

/// Asks for a pack: the path of a folder or a zip, or the name of an installed or built-in one. It is read,
/// with all that it needs, as a match is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_add_pack(
    setup: *mut brevet_setup,
    pack: *const c_char,
) -> brevet_status {
    change(setup, |it| text(pack, "pack").map(|pack| it.add_pack(pack)))
}

/// Names a folder of installed packs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_add_folder(
    setup: *mut brevet_setup,
    folder: *const c_char,
) -> brevet_status {
    change(setup, |it| {
        text(folder, "folder").map(|folder| it.add_folder(folder))
    })
}

/// Builds a pack in, as from the game's own archive. It can then be asked for, or depended on, by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_build_in(
    setup: *mut brevet_setup,
    files: *const brevet_file,
    count: usize,
) -> brevet_status {
    change(setup, |setup| {
        let read = |it: &brevet_file| {
            Ok((
                text(it.path, "path")?,
                items(it.bytes.cast::<u8>(), it.size, "bytes")?,
            ))
        };
        let files: Result<Vec<_>, Error> = items(files, count, "files")?.iter().map(read).collect();
        setup.build_in(files?).map(drop)
    })
}

/// Gives `pack.setting` or `pack.bonus.param` a value, as the command's `--set` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_set(
    setup: *mut brevet_setup,
    key: *const c_char,
    value: *const c_char,
) -> brevet_status {
    change(setup, |it| {
        it.set(&text(key, "key")?, &text(value, "value")?);
        Ok(())
    })
}

/// Leaves a bonus or a rule out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_without(
    setup: *mut brevet_setup,
    name: *const c_char,
) -> brevet_status {
    change(setup, |it| text(name, "name").map(|name| it.without(&name)))
}

/// Changes one of the scripts' budgets, such as "handler_fuel".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_limit(
    setup: *mut brevet_setup,
    name: *const c_char,
    value: u64,
) -> brevet_status {
    change(setup, |it| it.limit(&text(name, "name")?, value))
}

/// Gives an inspector's page a file of the game's own, such as "main.js", by its name and its text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_setup_add_page_file(
    setup: *mut brevet_setup,
    name: *const c_char,
    contents: *const c_char,
) -> brevet_status {
    change(setup, |it| {
        it.add_page_file(text(name, "name")?, text(contents, "contents")?);
        Ok(())
    })
}
