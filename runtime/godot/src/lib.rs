//! Brevet as an addon for Godot 4: the node `Brevet`, on the checked layer that all bindings share.
//!
//! GDScript runs in the middle of most calls, and may call the node again or free it. So no method
//! keeps the node bound: each takes its [`state::State`], which is counted apart from it.

mod answers;
mod cause;
mod export;
mod files;
mod node;
mod script_errors;
mod state;
mod values;

/// The crate wants an `unsafe impl` here, and its macro writes the entry point beside that.
#[allow(unsafe_code)]
mod entry {
    use godot::init::{ExtensionLibrary, InitStage, gdextension};

    struct Addon;

    // SAFETY: the addon touches Godot only on the main thread, and holds no object that it has not counted.
    #[gdextension]
    unsafe impl ExtensionLibrary for Addon {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::MainLoop {
                crate::state::stop_all();
            }
        }
    }
}
