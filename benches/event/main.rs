//! The cost of one event, from the host's call to its command coming back, beside other bindings.
//!
//! `benches/compare` runs this together with the same work under bevy_mod_scripting.

// Under `send`, Lua may hold no `Rc`, and atomics would weaken the baselines.
#[cfg(not(feature = "send"))]
mod by_hand;
mod through_brevet;
mod workload;

use std::hint::black_box;
use std::time::Instant;

use brevet::Cause;

/// The handler, given how it names the attacker and, if it keeps any, its state.
fn handler_body(attacker: &str, state: Option<&str>) -> String {
    let keep = state.map(|state| {
        format!("local state = {state} amount = state.total + amount state.total = amount")
    });
    format!(
        "local attacker, victim = {attacker}, hit.victim
         local amount = hit.lost + attacker.rank
         {}
         if victim.hp * 4 <= victim.max_hp then attacker:heal(amount) end",
        keep.unwrap_or_default()
    )
}

fn main() {
    println!("units\tstate\tbinding\tns an event\ttimes Brevet's");
    let bindings: [(_, fn(_, _) -> _); _] = [
        ("Brevet", through_brevet::binding),
        #[cfg(not(feature = "send"))]
        ("usual mlua", by_hand::usual),
        #[cfg(not(feature = "send"))]
        ("careful mlua", by_hand::careful),
        ("native Rust", workload::native),
    ];
    for with_state in [false, true] {
        for units in workload::SIZES {
            let times = workload::race(
                units,
                with_state,
                &mut bindings.map(|(_, new)| new(units, with_state)),
            );
            for ((name, _), time) in bindings.iter().zip(&times) {
                println!(
                    "{units}\t{with_state}\t{name}\t{time:.0}\t{:.2}",
                    time / times[0]
                );
            }
        }
    }
    for units in workload::SIZES {
        without_lua(units);
    }
}

/// What a host pays where no script has anything to say.
fn without_lua(units: usize) {
    let mut game = through_brevet::game(units, false).unwrap();
    let cause = Cause::new("move");
    game.runtime.profile(true);
    let unheard = time(units, |unit| {
        black_box(&mut game.runtime).emit(
            &game.field,
            game.unheard,
            &cause,
            black_box(&[unit.into()]),
        )
    });
    let stat = time(units, |unit| {
        assert_eq!(
            black_box(&game.runtime).stat(unit, game.firepower, 100.0),
            110.0
        )
    });
    assert!(game.runtime.timings().is_empty(), "Lua was entered");
    println!("{units}\t-\tan unheard event\t{unheard:.1}\t-\n{units}\t-\tstat()\t{stat:.1}\t-");
}

fn time(units: usize, mut work: impl FnMut(brevet::UnitId)) -> f64 {
    const CALLS: usize = 2_000_000;
    // A stride that shares no factor with the sizes visits every unit, out of order.
    let order: Vec<_> = (0..units)
        .map(|at| through_brevet::id(at * 7919 % units))
        .collect();
    let started = Instant::now();
    order
        .iter()
        .cycle()
        .take(CALLS)
        .for_each(|unit| work(*unit));
    started.elapsed().as_nanos() as f64 / CALLS as f64
}
