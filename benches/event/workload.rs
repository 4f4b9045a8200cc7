//! The work that every binding is given, and the clock that times it.
//!
//! Each event is a hit that sets its victim's health. The handler reads four fields and, when the
//! victim is at a quarter of its health or less, heals the attacker. With state, it also keeps a
//! running total for each attacker and heals by that.

use std::time::Instant;

pub const MAX_HP: i64 = 1000;
pub const SIZES: [usize; 2] = [1_000, 10_000];
const EVENTS_A_ROUND: usize = 20_000;
const ROUNDS: usize = 25;

#[derive(Clone, Copy)]
pub struct Hit {
    pub attacker: usize,
    pub victim: usize,
    /// The victim's health afterwards.
    pub hp: i64,
    pub lost: i64,
}

/// The commands that came back, folded in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heals {
    count: u64,
    digest: u64,
}

impl Heals {
    pub fn record(&mut self, unit: usize, amount: i64) {
        self.count += 1;
        self.digest = self.digest.rotate_left(7) ^ ((unit as u64) << 32 | amount as u64);
    }
}

/// One way of running the handler. It takes hits, and records the commands that they lead to.
pub type Binding = Box<dyn FnMut(&[Hit], &mut Heals)>;

pub fn rank(unit: usize) -> u32 {
    (unit % 4) as u32
}

fn hits(units: usize) -> Vec<Hit> {
    let mut seed = 1u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    let hit = |_| Hit {
        attacker: below(units),
        victim: below(units),
        hp: 1 + below(MAX_HP as usize) as i64,
        lost: 1 + below(50) as i64,
    };
    (0..EVENTS_A_ROUND).map(hit).collect()
}

/// The handler in Rust: the floor for speed, and the reference for every binding's commands.
pub fn native(units: usize, with_state: bool) -> Binding {
    let (mut hp, mut totals) = (vec![MAX_HP; units], vec![0; units]);
    Box::new(move |hits, heals| {
        for hit in hits {
            hp[hit.victim] = hit.hp;
            let mut amount = hit.lost + i64::from(rank(hit.attacker));
            if with_state {
                totals[hit.attacker] += amount;
                amount = totals[hit.attacker];
            }
            if std::hint::black_box(hp[hit.victim]) * 4 <= MAX_HP {
                heals.record(hit.attacker, amount);
            }
        }
    })
}

/// The median nanoseconds an event of each binding. They take turns, so that a busy machine slows
/// them alike, and each round all must give the commands that native Rust does.
pub fn race(units: usize, with_state: bool, bindings: &mut [Binding]) -> Vec<f64> {
    let (hits, mut reference) = (hits(units), native(units, with_state));
    let mut times = vec![Vec::new(); bindings.len()];
    for _ in 0..ROUNDS {
        let mut expected = Heals::default();
        reference(&hits, &mut expected);
        for (binding, times) in bindings.iter_mut().zip(&mut times) {
            let (mut heals, started) = (Heals::default(), Instant::now());
            binding(&hits, &mut heals);
            times.push(started.elapsed().as_nanos() as f64 / hits.len() as f64);
            assert_eq!(
                heals, expected,
                "a binding gave other commands than native Rust"
            );
        }
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    times.into_iter().map(median).collect()
}
