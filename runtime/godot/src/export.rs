//! Puts packs into an exported game. Godot would leave them out, since they are not resources.

use std::collections::BTreeSet;

use godot::classes::{EditorExportPlugin, EditorPlugin, IEditorExportPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::files::{self, MANIFEST, has, join};

/// Godot starts it in the editor, with no plugin to enable.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct BrevetEditorPlugin {
    base: Base<EditorPlugin>,
    export: Option<Gd<BrevetExportPlugin>>,
}

#[godot_api]
impl IEditorPlugin for BrevetEditorPlugin {
    fn enter_tree(&mut self) {
        let export = BrevetExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct BrevetExportPlugin {
    base: Base<EditorExportPlugin>,
}

/// The files of every pack, and every `game.toml`.
fn wanted_files() -> BTreeSet<String> {
    let (mut wanted, mut folders) = (BTreeSet::new(), vec!["res://".to_owned()]);
    while let Some(folder) = folders.pop() {
        let inside = |it: String| join(&folder, &it);
        if has(&folder, ".gdignore") {
            continue;
        }
        if has(&folder, MANIFEST) {
            wanted.extend(files::files_of_pack(&folder).into_iter().map(inside));
        } else {
            wanted.extend(has(&folder, "game.toml").then(|| join(&folder, "game.toml")));
            folders.extend(files::folders_in(&folder).into_iter().map(inside));
        }
    }
    wanted
}

#[godot_api]
impl IEditorExportPlugin for BrevetExportPlugin {
    fn get_name(&self) -> GString {
        "Brevet".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        for path in wanted_files() {
            match files::read(&path) {
                Ok(bytes) => self.base_mut().add_file(&path, &bytes, false),
                Err(error) => godot_error!("Brevet: {error}"),
            }
        }
    }

    // The crate requires these three, which Godot calls only for a plugin that changes resources.
    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
