//! Godot's paths as packs. What is on the disk is handed over by its path, so that edits are live.
//! What is inside a .pck only Godot can read, so that is built in.

use std::path::{Path, PathBuf};

use brevet_bridge::{Error, ErrorKind, Setup};
use godot::classes::{ClassDb, Engine, FileAccess};
use godot::prelude::*;

pub const MANIFEST: &str = "mod.toml";

pub fn join(folder: &str, name: &str) -> String {
    let slash = if folder.is_empty() || folder.ends_with('/') {
        ""
    } else {
        "/"
    };
    format!("{folder}{slash}{name}")
}

/// By name, because the `godot` crate has this class only among all the others.
fn dir_access(method: &str, folder: &str) -> Variant {
    ClassDb::singleton().class_call_static("DirAccess", method, vslice![folder])
}

/// The names that a method of `DirAccess` lists, less the hidden ones.
fn listed(method: &str, folder: &str) -> Vec<String> {
    if !dir_access("dir_exists_absolute", folder).booleanize() {
        return Vec::new();
    }
    let names: PackedStringArray = dir_access(method, folder).to();
    let names = names.as_slice().iter().map(GString::to_string);
    names.filter(|it| !it.starts_with('.')).collect()
}

pub fn folders_in(folder: &str) -> Vec<String> {
    listed("get_directories_at", folder)
}

pub fn has(folder: &str, file: &str) -> bool {
    FileAccess::file_exists(&join(folder, file))
}

/// The paths, from a pack's folder, of its scripts and data. Art beside them is Godot's business.
pub fn files_of_pack(pack: &str) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        let (path, inside) = (join(pack, &folder), |it: String| join(&folder, &it));
        files.extend(listed("get_files_at", &path).into_iter().map(inside));
        folders.extend(folders_in(&path).into_iter().map(inside));
    }
    files.retain(|it| {
        [".lua", ".toml"]
            .iter()
            .any(|end| it.to_lowercase().ends_with(end))
    });
    files
}

pub fn read(path: &str) -> Result<PackedByteArray, Error> {
    let file = FileAccess::open(path, godot::classes::file_access::ModeFlags::READ);
    let mut file = file.ok_or_else(|| {
        let why = godot::global::error_string(FileAccess::get_open_error().ord().into());
        Error::new(ErrorKind::Io, format!("cannot read `{path}`: {why}"))
    })?;
    let length = file.get_length();
    Ok(file.get_buffer(length as i64))
}

fn globalized(path: &str) -> PathBuf {
    let mut settings = Engine::singleton().get_singleton("ProjectSettings");
    let settings = settings.as_mut().expect("Godot always has its settings");
    settings
        .call("globalize_path", vslice![path])
        .to_string()
        .into()
}

/// `None` if only Godot can read it. A pack's name comes back as it is.
fn on_disk(path: &str) -> Option<PathBuf> {
    let is_there = |it: &Path| it.is_absolute() && it.exists();
    let real = globalized(path);
    let is_real = !path.starts_with("res://")
        || is_there(&globalized("res://project.godot")) && is_there(&real);
    is_real.then_some(real)
}

fn build_in(setup: &mut Setup, pack: &str) -> Result<String, Error> {
    let file = |it: String| Ok((read(&join(pack, &it))?.to_vec(), it));
    let files = files_of_pack(pack).into_iter().map(file);
    let files = files.collect::<Result<Vec<_>, Error>>()?;
    setup.build_in(files.iter().map(|(bytes, path)| (path, bytes)))
}

/// As on the disk, a broken pack matters only to whoever asks for it.
fn build_in_all(setup: &mut Setup, folder: &str) {
    for pack in folders_in(folder).iter().map(|it| join(folder, it)) {
        if has(&pack, MANIFEST) {
            build_in(setup, &pack).ok();
        }
    }
}

pub fn add_folder(setup: &mut Setup, folder: &str) {
    match on_disk(folder) {
        Some(real) => setup.add_folder(real),
        None => build_in_all(setup, folder),
    }
}

pub fn add_packs(setup: &mut Setup, packs: &[String]) -> Result<(), Error> {
    let mut packed = Vec::new();
    for pack in packs {
        match on_disk(pack) {
            Some(real) => setup.add_pack(real),
            None if has(pack, MANIFEST) => packed.push(pack.trim_end_matches('/')),
            None => {
                let message = format!("there is no folder `{pack}` with a {MANIFEST} in it");
                return Err(Error::new(ErrorKind::Pack, message));
            }
        }
    }
    // A pack finds those that it needs beside it. They come first, so that none replaces one asked for.
    for pack in &packed {
        build_in_all(setup, &pack[..=pack.rfind('/').unwrap_or(0)]);
    }
    for pack in packed {
        let name = build_in(setup, pack)?;
        setup.add_pack(name);
    }
    Ok(())
}
