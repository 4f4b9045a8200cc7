//! Calls GDScript, and tells whether that failed.
//!
//! GDScript has no exceptions. A function that fails logs an error and returns its type's default,
//! such as 0, which would pass for an answer. So a logger listens. It is written in GDScript, because
//! Godot also calls it from threads on which the `godot` crate may not run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use godot::classes::{GDScript, Os};
use godot::prelude::*;

pub struct ScriptErrors {
    logger: Variant,
    /// Shared with the logger.
    heard: VarArray,
}

impl ScriptErrors {
    pub fn listen() -> Self {
        let mut script = GDScript::new_gd();
        script.set_source_code(include_str!("script_errors.gd"));
        script.reload();
        let (logger, heard) = (script.call("new", &[]), VarArray::new());
        logger.call("set", &["heard".to_variant(), heard.to_variant()]);
        Os::singleton().call("add_logger", std::slice::from_ref(&logger));
        Self { logger, heard }
    }

    pub fn call(&self, callable: &Callable, args: &[Variant]) -> Result<Variant, String> {
        if !callable.is_valid() {
            return Err("its Callable is not valid: the object may have been freed".into());
        }
        if !self.heard.is_empty() {
            self.heard.clone().clear();
        }
        // `callv` would say nothing of arguments that do not fit. This panics for them.
        let result = catch_unwind(AssertUnwindSafe(|| {
            callable.to_variant().call("call", args)
        }));
        if let Some(error) = self.heard.front() {
            return Err(error.to_string());
        }
        result.map_err(|_| {
            let (count, args) = (args.len(), VarArray::from_iter(args.iter().cloned()).to_variant());
            format!("its Callable does not take what it is given, which is {count} argument(s) with the values {args}")
        })
    }
}

impl Drop for ScriptErrors {
    fn drop(&mut self) {
        Os::singleton().call("remove_logger", std::slice::from_ref(&self.logger));
    }
}
