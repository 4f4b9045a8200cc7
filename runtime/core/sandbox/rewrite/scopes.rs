//! Resolves names as Lua does, to find the locals that closures capture or set.

use std::collections::BTreeSet;

use super::edits::Edits;

/// Whose variable an assignment sets.
pub(super) enum Owner {
    ThisFunction,
    /// An enclosing function's. The local `flag` says whether that was entered at load.
    Outer {
        flag: String,
    },
    Global,
}

struct Local {
    name: String,
    /// The index of its function in `Scopes::functions`.
    function: usize,
    /// The start of the first statement that can see it.
    visible_at: Option<usize>,
    captured: bool,
}

struct OpenFunction {
    body_at: usize,
    needs_flag: bool,
    /// The locals of enclosing functions that it uses, by their index in `Scopes::locals`.
    upvalues: BTreeSet<usize>,
}

#[derive(Default)]
pub(super) struct Scopes {
    locals: Vec<Local>,
    /// For each open block, how many locals there were when it began.
    blocks: Vec<usize>,
    functions: Vec<OpenFunction>,
}

fn flag(function: usize) -> String {
    format!("__brevet_at_load_{function}")
}

impl Scopes {
    pub fn enter_function(&mut self, body_at: usize) {
        self.functions.push(OpenFunction {
            body_at,
            needs_flag: false,
            upvalues: BTreeSet::new(),
        });
        self.enter_block();
    }

    /// Gives how many upvalues it has.
    pub fn leave_function(&mut self, edits: &mut Edits) -> usize {
        self.leave_block(None, edits);
        let Some(function) = self.functions.pop() else {
            return 0;
        };
        if function.needs_flag {
            let flag = flag(self.functions.len());
            let note = format!(" local {flag} = __brevet_phase.loading; ");
            edits.declaration(function.body_at, note);
        }
        function.upvalues.len()
    }

    pub fn enter_block(&mut self) {
        self.blocks.push(self.locals.len());
    }

    /// A local that no statement follows is out of every other closure's reach, except one in the
    /// condition of a `repeat`, which gives the offset of its `until`.
    pub fn leave_block(&mut self, until: Option<usize>, edits: &mut Edits) {
        let first = self.blocks.pop().unwrap_or(0);
        for local in self.locals.drain(first..).filter(|it| it.captured) {
            if let Some(at) = local.visible_at.or(until) {
                let getter = format!("function() return {} end", local.name);
                let keep = format!(" if __brevet_phase.loading then __brevet_keep({getter}) end ");
                edits.statement(at, keep);
            }
        }
    }

    pub fn declare(&mut self, names: impl IntoIterator<Item = String>) {
        let function = self.functions.len() - 1;
        self.locals.extend(names.into_iter().map(|name| Local {
            name,
            function,
            visible_at: None,
            captured: false,
        }));
    }

    /// Notes that a statement begins here.
    pub fn reach(&mut self, at: usize) {
        let function = self.functions.len() - 1;
        let fresh = |it: &&mut Local| it.function == function && it.visible_at.is_none();
        for local in self.locals.iter_mut().rev().take_while(fresh) {
            local.visible_at = Some(at);
        }
    }

    /// Notes a use of a name, and says whether it is a local.
    pub fn read(&mut self, name: &str) -> bool {
        self.resolve(name).is_some()
    }

    pub fn set(&mut self, name: &str) -> Owner {
        match self.resolve(name) {
            None => Owner::Global,
            Some(function) if function + 1 == self.functions.len() => Owner::ThisFunction,
            Some(function) => {
                self.functions[function].needs_flag = true;
                let flag = flag(function);
                Owner::Outer { flag }
            }
        }
    }

    fn resolve(&mut self, name: &str) -> Option<usize> {
        let index = self.locals.iter().rposition(|it| it.name == name)?;
        let local = &mut self.locals[index];
        for inner in &mut self.functions[local.function + 1..] {
            local.captured = true;
            inner.upvalues.insert(index);
        }
        Some(local.function)
    }
}
