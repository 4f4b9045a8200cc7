//! One scripted match, which every binding has a twin of. This one uses the library itself, as any Rust
//! game does. Each runs in this folder:
//!
//! - `play FILE` plays to the end and prints the checksum. Half way, it saves to the file.
//! - `resume FILE` plays on from such a save, and prints the same.
//! - `time` prints the nanoseconds that an event takes, and the hit points that scripts have ordered.
//!
//! A save is a line of each unit's hit points, and then Brevet's own.

use std::error::Error;
use std::time::Instant;

use brevet::{
    Cause, CommandId, Description, EventId, HouseId, Options, Packs, Program, QueryId, Runtime,
    StatId, Table, UnitId, Value, View, World,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const MAX_HP: i64 = 200;
const SEED: u64 = 7;
const SAVE_AT: u64 = 150;
const END_AT: u64 = 300;

struct Field {
    /// By id, from 1. The dead have 0.
    hp: Vec<i64>,
    hp_query: QueryId,
    max_hp: QueryId,
    nearby: QueryId,
    vulnerability: StatId,
}

impl Field {
    fn hp(&mut self, unit: UnitId) -> &mut i64 {
        &mut self.hp[unit.0 as usize - 1]
    }

    fn living(&self) -> Vec<UnitId> {
        let units = (1..).map(UnitId).zip(&self.hp);
        units.filter(|it| *it.1 > 0).map(|it| it.0).collect()
    }
}

impl World for Field {
    fn answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value {
        let Value::Unit(unit) = args[0] else {
            return Value::Nil;
        };
        match query {
            _ if query == self.hp_query => self.hp[unit.0 as usize - 1].into(),
            _ if query == self.max_hp => MAX_HP.into(),
            _ if query == self.nearby => self.living().into_iter().collect(),
            _ => view.stat(unit, self.vulnerability, 100.0).into(),
        }
    }
}

struct Duel {
    runtime: Runtime,
    field: Field,
    damage_dealt: EventId,
    firepower: StatId,
    heal: CommandId,
    damage: CommandId,
    healed: i64,
}

impl Duel {
    fn new(pack: &str) -> Outcome<Self> {
        let (mut game, packs) = (Description::read("duel/game.toml")?, Packs::load(&[pack])?);
        let catalogue = game.catalogue_under(&packs)?;
        let program = Program::compile(&packs, &game.vocabulary, catalogue, &Options::default())?;
        let words = &mut game.vocabulary;
        Ok(Self {
            runtime: Runtime::new(program, SEED),
            field: Field {
                hp: Vec::new(),
                hp_query: words.query("unit.hp")?,
                max_hp: words.query("unit.max_hp")?,
                nearby: words.query("unit.nearby")?,
                vulnerability: words.stat("vulnerability")?,
            },
            damage_dealt: words.offered_event("damage_dealt").ok_or("no event")?,
            firepower: words.stat("firepower")?,
            heal: words.command("unit.heal")?,
            damage: words.command("world.damage")?,
            healed: 0,
        })
    }

    fn line_up(&mut self, tanks: usize) -> Outcome {
        let houses = ["red", "blue"].map(|it| self.runtime.add_house(it, None, Table::default()));
        for tank in 0..tanks {
            self.spawn("tank", houses[tank % 2], &Cause::new("scenario"))?;
        }
        self.obey()
    }

    fn spawn(&mut self, type_id: &str, house: HouseId, cause: &Cause) -> Outcome {
        self.runtime.spawn(type_id, house, 0, cause)?;
        self.field.hp.push(MAX_HP);
        Ok(())
    }

    fn hit(&mut self, attacker: Option<UnitId>, victim: UnitId, amount: i64, cause: &Cause) {
        let mut hit = [attacker.into(), victim.into(), amount.into(), Value::Nil];
        if self
            .runtime
            .before(&self.field, self.damage_dealt, cause, &mut hit)
        {
            let hp = self.field.hp(victim);
            let lost = hit[2].as_whole().unwrap_or(0).clamp(0, *hp);
            *hp -= lost;
            if *hp == 0 {
                self.runtime.despawn(victim);
            }
            hit[3] = lost.into();
            self.runtime
                .emit(&self.field, self.damage_dealt, cause, &hit);
        }
    }

    fn obey(&mut self) -> Outcome {
        while let Some(command) = self.runtime.next_command(&self.field) {
            match &command.args[..] {
                [Value::Unit(unit), Value::Number(amount)] if command.id == self.heal => {
                    let hp = self.field.hp(*unit);
                    *hp = MAX_HP.min(*hp + *amount as i64);
                    self.healed += *amount as i64;
                }
                [Value::Unit(victim), Value::Number(amount), _, attacker]
                    if command.id == self.damage =>
                {
                    self.hit(attacker.as_unit(), *victim, *amount as i64, &command.cause);
                }
                [Value::Type(type_id), Value::House(house), ..] => {
                    self.spawn(type_id, *house, &command.cause)?;
                }
                _ => return Err(format!("a strange command: {command:?}").into()),
            }
        }
        Ok(())
    }

    fn play_until(&mut self, last: u64) -> Outcome {
        while self.runtime.tick() < last {
            self.runtime.advance();
            self.obey()?;
            let (living, tick) = (self.field.living(), self.runtime.tick() as usize);
            let [attacker, victim] = [tick, tick * 7 + 3].map(|it| living[it % living.len()]);
            if attacker != victim {
                let amount = self.runtime.stat(attacker, self.firepower, 100.0) / 10.0;
                self.hit(Some(attacker), victim, amount as i64, &Cause::new("weapon"));
                self.obey()?;
            }
        }
        match self.runtime.take_notices().first() {
            Some(notice) => Err(format!("{notice:?}").into()),
            None => Ok(()),
        }
    }

    fn save(&self) -> Outcome<String> {
        let hp = Vec::from_iter(self.field.hp.iter().map(i64::to_string)).join(" ");
        let scripts = brevet::encode_save(&self.runtime.snapshot(), &())?;
        Ok(format!("{hp}\n{scripts}"))
    }

    fn load(&mut self, save: &str) -> Outcome {
        let (hp, scripts) = save.split_once('\n').ok_or("no save")?;
        self.field.hp = hp.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let (snapshot, ()) = brevet::decode_save(scripts.as_bytes())?;
        self.runtime.restore(&self.field, snapshot)?;
        self.obey()
    }

    /// The fastest of its rounds, in the workload of `benches/event`.
    fn time(&mut self) -> Outcome<f64> {
        const UNITS: u32 = 1000;
        const EVENTS: u32 = 20_000;
        const ROUNDS: usize = 15;
        self.line_up(UNITS as usize)?;
        let (cause, mut seed, mut times) = (Cause::new("weapon"), 1_u32, Vec::new());
        let mut below = |bound: u32| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 8) % bound
        };
        for _ in 0..ROUNDS {
            self.runtime.advance();
            let started = Instant::now();
            for _ in 0..EVENTS {
                let (attacker, victim) = (UnitId(1 + below(UNITS)), UnitId(1 + below(UNITS)));
                *self.field.hp(victim) = i64::from(1 + below(MAX_HP as u32));
                let lost = 1 + below(50);
                let hit = [attacker.into(), victim.into(), lost.into(), lost.into()];
                self.runtime
                    .emit(&self.field, self.damage_dealt, &cause, &hit);
                self.obey()?;
            }
            times.push(started.elapsed().as_nanos() as f64 / f64::from(EVENTS));
        }
        times.sort_by(f64::total_cmp);
        Ok(times[0])
    }
}

fn main() -> Outcome {
    let args = Vec::from_iter(std::env::args().skip(1));
    let args = Vec::from_iter(args.iter().map(String::as_str));
    let mut duel = Duel::new(if args == ["time"] { "leech" } else { "duel" })?;
    match args[..] {
        ["play", file] => {
            duel.line_up(12)?;
            duel.play_until(SAVE_AT)?;
            std::fs::write(file, duel.save()?)?;
        }
        ["resume", file] => duel.load(&std::fs::read_to_string(file)?)?,
        ["time"] => {
            println!("{:.0} {}", duel.time()?, duel.healed);
            return Ok(());
        }
        _ => return Err("usage: duel play FILE | resume FILE | time".into()),
    }
    duel.play_until(END_AT)?;
    println!("{:016x}", duel.runtime.snapshot().checksum());
    Ok(())
}
