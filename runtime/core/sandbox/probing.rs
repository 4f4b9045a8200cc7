//! What a debugger needs of a sandbox: to hear each probe, and to run an expression at one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fault::Scripts;
use super::luau::{self, Frame, Pinned, Returned, Slot, Stack};
use super::meter::{self, Allowance, Bulk};
use super::outline::Form;
use super::rewrite::{HIDES, Landings, RESERVED};
use super::{Mark, Prober, Sandbox, compile, raised, unknown_global};
use crate::packs::error::Diagnostic;

/// The name of an expression's code. No frame of it counts as a script's.
const CHUNK: &str = "[expression]";

/// A longer one lists all globals, which is no help here.
const LONGEST_HELP: usize = 80;

/// The expressions compiled so far, by their script and their whole source.
#[derive(Default)]
struct Expressions(FxHashMap<(String, String), Arc<Pinned>>);

fn probe(stack: Stack) -> Returned {
    meter::refund_probe();
    let mark = match stack.number(Slot::nth(1)).unwrap_or(0.0) as i32 {
        0 => Mark::Entry,
        line @ 1.. => Mark::Line(line.unsigned_abs()),
        line => Mark::Again(line.unsigned_abs()),
    };
    Prober::tell(stack, mark).map(|()| 0)
}

impl Sandbox {
    /// From now on it compiles scripts with probes, of which `hear` is told.
    pub(crate) fn probe(
        &self,
        hear: fn(Stack, Mark) -> Result<(), Diagnostic>,
    ) -> mlua::Result<()> {
        let native = luau::native(&self.lua, probe)?;
        self.lua.set_app_data(Prober { hear, native });
        self.lua.set_app_data(Expressions::default());
        Ok(())
    }

    /// Where a breakpoint on each line of a script stops. It needs no VM.
    pub(crate) fn landings(chunk: &str, source: &str) -> Result<Arc<Landings>, Diagnostic> {
        let script = compile::script(chunk, source, usize::MAX, true)?;
        Ok(script.landings.clone())
    }

    /// Why a text is no expression. It needs no VM.
    pub(crate) fn check_expression(expression: &str) -> Result<(), Diagnostic> {
        let check = |source: &str| compile::script(CHUNK, source, usize::MAX, false).map(drop);
        let error = match check(&format!("return {expression}")) {
            Ok(()) if !expression.trim().is_empty() => return Ok(()),
            Err(error) if check(expression).is_err() => Diagnostic::error(error.message),
            _ => Diagnostic::error("this is not an expression")
                .help("a debugger only reads: to compare, write `==`"),
        };
        Err(error)
    }

    /// A function of these variables that gives an expression's values, with the globals of a script.
    /// Any other name is refused, and may be a slip for one of the `others`.
    pub(crate) fn expression(
        &self,
        script: &str,
        (variables, others): (&[&str], &[&str]),
        expression: &str,
    ) -> Result<Arc<Pinned>, Diagnostic> {
        let names = Vec::from_iter(variables.iter().copied().chain(["_"])).join(", ");
        let source = format!("local {names} = ...; return {expression}");
        let key = (script.to_owned(), source);
        let known = || self.lua.app_data_mut::<Expressions>();
        if let Some(function) = known().and_then(|it| it.0.get(&key).cloned()) {
            return Ok(function);
        }
        Self::check_expression(expression)?;
        let env = Scripts::environment(&self.lua, script);
        let env = env.ok_or_else(|| Diagnostic::error(format!("`{script}` is not loaded")))?;
        let outline = compile::script(CHUNK, &key.1, usize::MAX, true)?
            .outline
            .clone();
        for node in &outline.nodes {
            if let Form::Global(name) = &node.form
                && env
                    .raw_get(name.as_str())
                    .is_ok_and(|it: mlua::Value| it.is_nil())
            {
                let mut unknown = unknown_global(&env, name, others.iter().copied());
                unknown.message = format!("this line has no variable `{name}`");
                unknown.help = unknown.help.filter(|it| it.len() < LONGEST_HELP);
                return Err(unknown);
            }
        }
        let function = Pinned::new(&self.lua, self.compile(&env, CHUNK, &key.1)?);
        let function = Arc::new(function.map_err(raised)?);
        known().map(|mut it| it.0.insert(key, function.clone()));
        Ok(function)
    }

    /// Like [`enter`](Self::enter), inside a call, which does not pay for it.
    pub(crate) fn enter_within<R>(
        &self,
        stack: Stack,
        bulk: Bulk,
        fuel: &mut u64,
        body: impl FnOnce() -> Result<R, Box<Diagnostic>>,
    ) -> Result<R, Diagnostic> {
        let allowance = Allowance::new(&self.limits, self.limits.handler_fuel, 0);
        self.on_error.push(stack, 0);
        let (result, spent, overrun) = meter::metered(allowance, stack.heap(), bulk, body);
        meter::note_slots();
        *fuel += spent.fuel;
        overrun.map_or(result, Err).map_err(|it| *it)
    }
}

impl Stack<'_> {
    /// Pushes the locals that a frame can see, and gives their names and slots.
    pub(crate) fn push_locals(self, frame: Frame) -> Vec<(String, Slot)> {
        let mut all = Vec::<(String, Slot)>::new();
        for name in (1..=u8::MAX).map_while(|it| self.push_local(frame, it)) {
            let name = String::from_utf8_lossy(name);
            if let Some(hidden) = name.strip_prefix(HIDES) {
                let mut places = (0..all.len()).rev().filter(|it| all[*it].0 == hidden);
                places.nth(1).map(|it| all.remove(it));
            } else if !name.starts_with(RESERVED) {
                all.push((name.into_owned(), self.top()));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        all.retain(|(name, _)| seen.insert(name.clone()));
        all
    }

    /// The same for those of enclosing functions that it uses.
    pub(crate) fn push_upvalues(self, frame: Frame) -> Vec<(String, Slot)> {
        let names = (1..=u8::MAX).map_while(|it| self.push_upvalue(frame, it));
        let all = names.map(|it| (String::from_utf8_lossy(it).into_owned(), self.top()));
        all.filter(|it| !it.0.starts_with(RESERVED)).collect()
    }
}
