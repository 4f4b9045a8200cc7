//! What an inspector costs a game in each frame while no page is open, beside reading the clock.

use std::hint::black_box;
use std::time::Instant;

use brevet::tools::{Attachment, Host, Inspector};
use brevet::{
    Catalogue, Error, Options, Packs, Program, QueryId, Runtime, Swap, Value, View, Vocabulary,
    World,
};

const CALLS: u32 = 1_000_000;
const ROUNDS: usize = 15;

struct Idle(Runtime);

struct Nothing;

impl World for Nothing {
    fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
        Value::Nil
    }
}

fn compile(packs: &Packs, options: &Options) -> Result<Program, Error> {
    Program::compile(packs, &Vocabulary::new(60), Catalogue::default(), options)
}

impl Host for Idle {
    fn parts(&self) -> (&Runtime, &dyn World) {
        (&self.0, &Nothing)
    }

    fn parts_mut(&mut self) -> (&mut Runtime, &dyn World) {
        (&mut self.0, &Nothing)
    }

    fn obey(&mut self) {
        while self.0.next_command(&Nothing).is_some() {}
    }

    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap, Error> {
        self.0.swap(&Nothing, compile(packs, options)?)
    }
}

/// The median of the rounds.
fn nanoseconds(mut call: impl FnMut()) -> f64 {
    let mut round = || {
        let began = Instant::now();
        (0..CALLS).for_each(|_| call());
        began.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
    };
    let mut times = Vec::from_iter((0..ROUNDS).map(|_| round()));
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() -> Result<(), Error> {
    let folder = [concat!(env!("CARGO_MANIFEST_DIR"), "/scripts")];
    let program = compile(&Packs::load(&folder)?, &Options::default())?;
    let mut game = Idle(Runtime::new(program, 1));
    let mut how = Attachment::default();
    how.port = Some(0);
    let mut inspector = Inspector::start_with(&folder, how)?;
    let poll = nanoseconds(|| black_box(&mut inspector).poll(black_box(&mut game)));
    let clock = nanoseconds(|| _ = black_box(Instant::now()));
    println!(
        "a poll\t{poll:.1} ns\t{:.2} times a reading of the clock",
        poll / clock
    );
    Ok(())
}
