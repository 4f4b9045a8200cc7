//! A call that runs again with probes does what it did, at the same price.

#[path = "../../../tests/library/plain_lua/programs.rs"]
mod programs;

use std::ops::ControlFlow;
use std::sync::Arc;

use super::trace::{Trace, each_step};
use super::{Observed, ObservedCall, Root, observing};
use crate::core::sandbox::Mark;
use crate::tools::battle::{Battle, Rules, Tools};
use crate::{Description, Options, Pack, Packs, Vocabulary};

/// Gives `look` the one call of a handler with this body.
fn in_handler(body: &str, mut look: impl FnMut(&ObservedCall)) {
    let script = format!(
        "local LIMIT = 3
         rule('r', {{ params = {{ p = {{ 1 }} }}, state = {{ n = 1 }}, on = {{ gained = function(self, ...)
           {body}
         end }} }}) enable('r')"
    );
    let manifest = "name = 'p'\nversion = '1.0.0'\napi = 1";
    let pack = Pack::from_files([("mod.toml", manifest), ("a.lua", &script)]).unwrap();
    let tools = Arc::new(Tools::described(Description::new("g", Vocabulary::new(1))));
    let packs = Packs::resolve([pack]).unwrap();
    let rules = Rules::load(&tools, &packs, &Options::default()).unwrap();
    let mut calls = 0;
    let mut see = |seen: Observed| {
        if let Observed::Call(call) = seen {
            calls += 1;
            look(call);
        }
    };
    observing(&mut see, || Battle::empty(rules).unwrap());
    assert_eq!(calls, 1);
}

#[test]
fn probes_change_neither_what_a_generated_program_does_nor_its_fuel() {
    for seed in 0..60 {
        let body = format!(
            "self.state.n += self.params.p[1]
             local function program(...) {}\n{}\nreturn table.concat(noted, ' ') end
             print(string.sub(program(), -3000))",
            programs::RECORDER,
            programs::generate(seed)
        );
        in_handler(&body, |call| {
            let mut steps = 0;
            let again = each_step(call, |step, _| {
                steps = step;
                ControlFlow::Continue(())
            });
            let again = again.unwrap();
            assert_eq!((call.failure(), again.failure), (None, None), "{body}");
            assert_eq!(again.effects.prints, call.effects().prints, "{body}");
            assert_eq!(again.fuel, call.fuel(), "{body}");
            // Writing the values down does not change its way either.
            assert_eq!(Trace::of(call).unwrap().unwrap().last(), steps, "{body}");
        });
    }
}

#[test]
fn variables_are_read_in_every_frame_and_at_a_failure() {
    let body = "local outer = { 1 }
        local function inner(count) if count > LIMIT then error('deep') end inner(count + #outer) end
        inner(3)";
    in_handler(body, |call| {
        let mut seen = Vec::new();
        let again = each_step(call, |_, probe| {
            if probe.mark == Mark::Failure {
                let wanted = [(0, Root::Locals), (1, Root::Locals), (0, Root::Upvalues)];
                for (frame, root) in wanted {
                    let parts = probe.look(frame, &root, &[]).unwrap().parts;
                    seen.extend(parts.iter().map(|it| format!("{} = {}", it.name, it.value)));
                }
                seen.push(probe.text("count * LIMIT + outer[1]").unwrap());
            }
            ControlFlow::Continue(())
        });
        assert_eq!(again.unwrap().failure.unwrap().message, "deep");
        seen[2..5].sort();
        let upvalues = ["LIMIT = 3", "inner = function", "outer = { 1 }"];
        assert_eq!(
            seen,
            [&["count = 4", "count = 3"][..], &upvalues, &["13"]].concat()
        );
    });
}
