//! Attach: the game runs by itself, with an inspector.

use std::time::Duration;

use brevet::tools::{Host, Inspector};
use brevet::{Data, Error, Options, Packs, Runtime, Swap, World};

use crate::game::{Joust, load};

impl Host for Joust {
    fn parts(&self) -> (&Runtime, &dyn World) {
        (&self.runtime, &self.field)
    }

    fn parts_mut(&mut self) -> (&mut Runtime, &dyn World) {
        (&mut self.runtime, &self.field)
    }

    fn obey(&mut self) {
        Joust::obey(self);
    }

    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap, Error> {
        self.take_up(load(packs, options)?)
    }
}

pub fn run() -> Result<(), Error> {
    let (program, figures) = load(&Packs::load(&["base"])?, &Options::default())?;
    let mut joust = Joust::new(Runtime::new(program, 1), figures);
    joust.line_up(&Data::read("base/scenarios/default.toml")?)?;

    let mut inspector = Inspector::start(&["base"])?;
    println!("Inspect at {}", inspector.address());
    loop {
        joust.play_tick();
        inspector.poll(&mut joust);
        std::thread::sleep(Duration::from_millis(100));
    }
}
