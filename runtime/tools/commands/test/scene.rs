//! What the functions of one test file work on.

use std::cell::RefCell;
use std::rc::Rc;

use crate::core::sandbox::Sandbox;
use crate::{Diagnostic, Entry, Error, Location};
use scoped_tls_hkt::scoped_thread_local;

use super::handles::Handles;
use super::modules::Modules;
use super::stage::Stage;
use super::vm::{Vm, raise};
use crate::tools::battle::Battle;
use crate::tools::views::Views;

/// The fuel for a call into the battle, and for each event that follows.
const ACT_FUEL: u64 = 20;

// Lua's callbacks find it here, since under the feature `send` they may own nothing that is not `Send`.
scoped_thread_local!(static SCENE: Scene);

pub struct Scene {
    pub stage: Rc<Stage>,
    pub vm: Vm,
    /// The pack under test, whose short names will do.
    pub pack: String,
    pub handles: Handles,
    pub modules: Modules,
    /// `None` once the file has loaded.
    pub declared: RefCell<Option<Vec<Test>>>,
}

pub struct Test {
    pub name: String,
    pub location: Location,
    /// `None` if it is skipped.
    pub body: Option<mlua::Function>,
}

/// What the battle would not do, as the test's error.
pub fn refusal(error: Error) -> mlua::Error {
    raise(match error {
        Error::Pack(mut problems) if !problems.is_empty() => {
            problems.swap_remove(problems.iter().position(Diagnostic::is_error).unwrap_or(0))
        }
        other => Diagnostic::error(other.to_string()),
    })
}

impl Scene {
    pub fn new(stage: &Rc<Stage>, pack: &str) -> mlua::Result<Self> {
        let vm = Vm::new()?;
        Ok(Self {
            stage: stage.clone(),
            pack: pack.to_owned(),
            handles: Handles::new(vm.lua())?,
            modules: Modules::default(),
            declared: Some(Vec::new()).into(),
            vm,
        })
    }

    /// Runs `body` with this as the scene that [`with`](Self::with) gives.
    pub fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        SCENE.set(self, body)
    }

    pub fn with<R>(body: impl FnOnce(&Self) -> R) -> R {
        SCENE.with(body)
    }

    /// Does something to the battle. The test stops here if a handler fails.
    pub fn act<T>(&self, action: impl FnOnce(&mut Battle) -> Result<T, Error>) -> mlua::Result<T> {
        let (result, events) = self.stage.act(action, &|| Sandbox::caller(self.vm.lua()));
        self.stage.healthy().map_err(raise)?;
        self.vm.spend(ACT_FUEL * (1 + events as u64))?;
        result.map_err(refusal)
    }

    /// The full name of an event, as it is recorded.
    pub fn event_name(&self, name: &str) -> Result<String, Diagnostic> {
        let battle = self.stage.battle();
        let events = || battle.runtime().program().events();
        let known = || events().map(|it| &*it.name).chain(["print", "warning"]);
        let own = format!("{}.{name}", self.pack);
        if let Some(found) = known().find(|known| *known == name || *known == own) {
            return Ok(found.to_owned());
        }
        let unknown = Diagnostic::unknown("event", name, known());
        let heard_as = |event: &&Entry| event.heard_by.iter().any(|(_, heard)| heard == name);
        Err(match events().find(heard_as) {
            Some(event) => unknown.help(format!("that is how a bonus hears `{}`", event.name)),
            None => unknown,
        })
    }
}
