//! `require` in a test file.
//!
//! A script's module behaves as in play. The top of the test file is its time of loading, and in
//! a test it is as constant as in a handler. Helpers in `tests/lib` are part of the tests.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use crate::core::sandbox::Sandbox;
use crate::{Diagnostic, Pack, Packs};
use mlua::{Function, Lua, Table, Value};

use super::globals;
use super::scene::Scene;
use super::vm::raise;

#[derive(Default)]
pub struct Modules {
    /// By chunk; `None` marks one that is still loading.
    loaded: RefCell<HashMap<String, Option<Value>>>,
    /// What scripts' modules have returned since the last seal.
    unsealed: RefCell<Vec<Value>>,
    /// By pack: their globals, until the next seal.
    environments: RefCell<HashMap<String, Table>>,
    of_tests: OnceCell<Table>,
}

impl Scene {
    /// Compiles a test file, a helper or a script's module.
    pub fn compile(&self, pack: &Pack, path: &str) -> mlua::Result<Function> {
        let (sandbox, modules) = (&self.vm.sandbox, &self.modules);
        let (chunk, source) = (
            format!("{}/{path}", pack.name()),
            pack.text(path).unwrap_or_default(),
        );
        let compiled = if is_of_tests(path) {
            let env = modules
                .of_tests
                .get()
                .cloned()
                .map_or_else(|| globals::of_tests(self), Ok)?;
            sandbox.compile_open(modules.of_tests.get_or_init(|| env), &chunk, source)
        } else {
            let known = modules.environments.borrow().get(pack.name()).cloned();
            let env = known.map_or_else(|| globals::of_modules(self, pack.name()), Ok)?;
            (modules.environments.borrow_mut()).insert(pack.name().to_owned(), env.clone());
            sandbox.compile(&env, &chunk, source)
        };
        compiled.map_err(raise)
    }

    /// Makes constant all that scripts' modules have built.
    pub fn seal(&self) -> mlua::Result<()> {
        self.modules.environments.take();
        self.vm.sandbox.seal(&self.modules.unsealed.take())
    }

    fn load(&self, pack: &Pack, path: &str) -> mlua::Result<Value> {
        let is_late = !is_of_tests(path) && !self.vm.sandbox.is_loading();
        if is_late {
            self.vm.sandbox.load_more()?;
        }
        let module = self
            .compile(pack, path)
            .and_then(|chunk| chunk.call::<Value>(()));
        if !is_of_tests(path) {
            self.modules.unsealed.borrow_mut().extend(module.clone());
        }
        if is_late {
            self.seal()?;
        }
        module.map(|it| {
            if it.is_nil() {
                Value::Boolean(true)
            } else {
                it
            }
        })
    }
}

fn is_of_tests(path: &str) -> bool {
    path.starts_with("tests/")
}

/// Loads each module once. A name is looked for in the pack that asks, then in a dependency.
pub fn require(lua: &Lua, name: String) -> mlua::Result<Value> {
    Scene::with(|scene| {
        let asker = Sandbox::caller(lua).map_or(scene.pack.clone(), |it| it.pack);
        let (pack, path) = find_module(&scene.stage.packs, &asker, &name).map_err(raise)?;
        let (loaded, chunk) = (&scene.modules.loaded, format!("{}/{path}", pack.name()));
        if let Some(module) = loaded.borrow().get(&chunk) {
            let cycle = || raise(Diagnostic::error(format!("`{name}` requires itself")));
            return module.clone().ok_or_else(cycle);
        }
        loaded.borrow_mut().insert(chunk.clone(), None);
        let module = scene.load(pack, &path);
        match &module {
            Ok(module) => loaded.borrow_mut().insert(chunk, Some(module.clone())),
            Err(_) => loaded.borrow_mut().remove(&chunk),
        };
        module
    })
}

/// The pack and path of a module: a helper in `tests/lib`, or what a script would get.
fn find_module<'a>(
    packs: &'a Packs,
    asker: &str,
    name: &str,
) -> Result<(&'a Pack, String), Diagnostic> {
    let mut helpers = Vec::new();
    for pack in packs.iter() {
        for path in super::lua_files(pack).filter(|path| path.starts_with("tests/lib/")) {
            let short = path.trim_end_matches(".lua").replace('/', ".");
            let full = format!("{}.{short}", pack.name());
            let own = pack.name() == asker;
            if name == full || own && name == short {
                return Ok((pack, path.to_owned()));
            }
            helpers.push(if own { short } else { full });
        }
    }
    match packs.get(asker) {
        Some(asker) if !name.split('.').take(2).any(|part| part == "tests") => {
            (packs.module(asker, name)).map(|(pack, path)| (pack, path.to_string()))
        }
        _ => Err(Diagnostic::unknown("module", name, helpers)),
    }
}
