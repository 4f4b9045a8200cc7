//! A tiny game for the library's tests: units on a line, with hit points and nothing else.

use std::collections::BTreeMap;

use brevet::{
    Catalogue, Cause, CommandId, Diagnostic, Error, EventId, HouseId, Notice, Options, Pack, Packs,
    Program, QueryId, Runtime, StatId, Table, UnitId, UnitType, Value, View, Vocabulary, World,
};

#[derive(Clone, Copy)]
pub struct Ids {
    pub damage_dealt: EventId,
    pub unit_destroyed: EventId,
    pub price_quoted: EventId,
    pub build_list: EventId,
    pub firepower: StatId,
    hp: QueryId,
    max_hp: QueryId,
    x: QueryId,
    nearby: QueryId,
    heal: CommandId,
    damage: CommandId,
    spawn: CommandId,
}

pub fn vocabulary() -> (Vocabulary, Ids) {
    let mut words = Vocabulary::new(15);
    let ids = Ids {
        damage_dealt: words
            .event(
                "damage_dealt",
                &["attacker", "victim", "amount", "lost", "killed"],
            )
            .unwrap(),
        unit_destroyed: words.event("unit_destroyed", &["unit", "killer"]).unwrap(),
        price_quoted: words.event("price_quoted", &["house", "price"]).unwrap(),
        build_list: words.event("build_list", &["house", "types"]).unwrap(),
        firepower: words.stat("firepower").unwrap(),
        hp: words.query("unit.hp").unwrap(),
        max_hp: words.query("unit.max_hp").unwrap(),
        x: words.query("unit.x").unwrap(),
        nearby: words.query("unit.nearby").unwrap(),
        heal: words.command("unit.heal").unwrap(),
        damage: words.command("world.damage").unwrap(),
        spawn: words.command("world.spawn").unwrap(),
    };
    (words, ids)
}

/// A `tank` costs 100 and a `soldier` 10. Both have 1,000 hit points.
pub fn catalogue() -> Catalogue {
    [
        UnitType::new("tank", "vehicle", 100, 1000),
        UnitType::new("Soldier", "infantry", 10, 1000),
    ]
    .into_iter()
    .collect()
}

/// A pack of these files, with a manifest unless they hold one.
pub fn pack(name: &str, dependencies: &[&str], files: &[(&str, &str)]) -> Pack {
    let wanted: String = dependencies
        .iter()
        .map(|it| format!("{it} = \"*\"\n"))
        .collect();
    let manifest =
        format!("name = \"{name}\"\nversion = \"1.0.0\"\napi = 1\n[dependencies]\n{wanted}");
    let files: BTreeMap<_, _> = [("mod.toml", manifest.as_str())]
        .into_iter()
        .chain(files.iter().copied())
        .collect();
    Pack::from_files(
        files
            .into_iter()
            .map(|(path, text)| (path.to_owned(), text.as_bytes().to_vec())),
    )
    .unwrap()
}

pub fn compile_packs(
    packs: impl IntoIterator<Item = Pack>,
    options: &Options,
) -> Result<Program, Error> {
    Program::compile(
        &Packs::resolve(packs)?,
        &vocabulary().0,
        catalogue(),
        options,
    )
}

/// Compiles `script` as `main.lua` of the pack `test`.
pub fn compile(script: &str) -> Result<Program, Error> {
    compile_packs(
        [pack("test", &[], &[("main.lua", script)])],
        &Options::default(),
    )
}

/// The problems of something that must not load.
#[track_caller]
pub fn problems<T: std::fmt::Debug>(result: Result<T, Error>) -> Vec<Diagnostic> {
    match result {
        Err(Error::Pack(problems)) => problems,
        other => panic!("expected a pack's problems, got {other:?}"),
    }
}

#[derive(Clone)]
pub struct Field {
    pub ids: Ids,
    /// A unit stands at the `x` of its id.
    pub hp: BTreeMap<UnitId, i64>,
}

impl World for Field {
    fn answer(&self, _: &View, query: QueryId, args: &[Value]) -> Value {
        let unit = args[0].as_unit().unwrap();
        match query {
            _ if query == self.ids.hp => self.hp[&unit].into(),
            _ if query == self.ids.max_hp => 1000.into(),
            _ if query == self.ids.x => unit.0.into(),
            _ if query == self.ids.nearby => {
                let near = |other: &UnitId| {
                    f64::from(other.0.abs_diff(unit.0)) <= args[1].as_number().unwrap()
                };
                self.hp.keys().rev().copied().filter(near).collect()
            }
            _ => unreachable!(),
        }
    }
}

pub struct Game {
    pub runtime: Runtime,
    pub field: Field,
    pub blue: HouseId,
    pub red: HouseId,
}

impl Game {
    #[track_caller]
    pub fn new(script: &str) -> Self {
        Self::start(compile(script).unwrap())
    }

    pub fn start(program: Program) -> Self {
        let mut runtime = Runtime::new(program, 1);
        let blue = runtime.add_house("blue", Some("north"), Table::default());
        let red = runtime.add_house("red", None, Table::default());
        let mut game = Self {
            runtime,
            field: Field {
                ids: vocabulary().1,
                hp: BTreeMap::new(),
            },
            blue,
            red,
        };
        game.settle();
        game
    }

    pub fn spawn_as(&mut self, type_id: &str, house: HouseId, rank: u32) -> UnitId {
        let unit = self
            .runtime
            .spawn(type_id, house, rank, &Cause::new("scenario"))
            .unwrap();
        self.field.hp.insert(unit, 1000);
        self.settle();
        unit
    }

    /// A blue tank.
    pub fn spawn(&mut self) -> UnitId {
        self.spawn_as("tank", self.blue, 0)
    }

    pub fn hp(&self, unit: UnitId) -> i64 {
        self.field.hp[&unit]
    }

    pub fn hit(&mut self, attacker: impl Into<Option<UnitId>>, victim: UnitId, amount: i64) {
        self.damage(attacker.into(), victim, amount, &Cause::new("weapon"));
        self.settle();
    }

    fn damage(&mut self, attacker: Option<UnitId>, victim: UnitId, amount: i64, cause: &Cause) {
        let ids = self.field.ids;
        let mut hit = [
            attacker.into(),
            victim.into(),
            amount.into(),
            Value::Nil,
            Value::Nil,
        ];
        if !self
            .runtime
            .before(&self.field, ids.damage_dealt, cause, &mut hit)
        {
            return;
        }
        let lost = hit[2].as_whole().unwrap().clamp(0, self.hp(victim));
        self.field.hp.insert(victim, self.hp(victim) - lost);
        let killed = self.hp(victim) == 0;
        if killed {
            self.runtime.despawn(victim);
        }
        (hit[3], hit[4]) = (lost.into(), killed.into());
        self.runtime
            .emit(&self.field, ids.damage_dealt, cause, &hit);
        if killed {
            self.runtime.emit(
                &self.field,
                ids.unit_destroyed,
                cause,
                &[victim.into(), attacker.into()],
            );
        }
    }

    /// Obeys commands until there are none.
    pub fn settle(&mut self) {
        let ids = self.field.ids;
        while let Some(command) = self.runtime.next_command(&self.field) {
            let args = &command.args;
            if command.id == ids.spawn {
                let unit = self.runtime.spawn(
                    args[0].as_text().unwrap(),
                    args[1].as_house().unwrap(),
                    0,
                    &command.cause,
                );
                self.field.hp.insert(unit.unwrap(), 1000);
                continue;
            }
            let (unit, amount) = (args[0].as_unit().unwrap(), args[1].as_whole().unwrap());
            if command.id == ids.heal {
                self.field
                    .hp
                    .insert(unit, (self.hp(unit) + amount).min(1000));
            } else if command.id == ids.damage {
                self.damage(args[3].as_unit(), unit, amount, &command.cause);
            }
        }
        // The host forgets the dead, so asking it about one is a test failure.
        if self.field.hp.values().any(|hp| *hp == 0) {
            self.field.hp.retain(|_, hp| *hp > 0);
        }
    }

    pub fn run(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.runtime.advance();
            self.settle();
        }
    }

    pub fn swap(&mut self, program: Program) -> Result<Vec<String>, Error> {
        let swap = self.runtime.swap(&self.field, program)?;
        self.settle();
        Ok(swap.changes)
    }

    #[track_caller]
    pub fn reload(&mut self, script: &str) -> Vec<String> {
        self.swap(compile(script).unwrap()).unwrap()
    }

    /// Runs a console line with `unit` in scope.
    #[track_caller]
    pub fn eval(&mut self, unit: impl Into<Option<UnitId>>, source: &str) -> Value {
        let value = self.runtime.eval(&self.field, source, unit.into()).unwrap();
        self.settle();
        value
    }

    /// What scripts have printed since this was last called. No handler may have failed meanwhile.
    #[track_caller]
    pub fn printed(&mut self) -> Vec<String> {
        let text = |notice| match notice {
            Notice::Print { text, .. } => text,
            other => panic!("{other:?}"),
        };
        self.runtime.take_notices().into_iter().map(text).collect()
    }

    /// The same, with the number of warnings.
    #[track_caller]
    pub fn printed_among_warnings(&mut self) -> (Vec<String>, usize) {
        let (mut printed, mut warnings) = (Vec::new(), 0);
        for notice in self.runtime.take_notices() {
            match notice {
                Notice::Print { text, .. } => printed.push(text),
                Notice::Warning(_) => warnings += 1,
                other => panic!("{other:?}"),
            }
        }
        (printed, warnings)
    }

    /// The one failure there has been, as `pack/file:line: message (help)`.
    #[track_caller]
    pub fn failure(&self) -> String {
        match self.runtime.failures() {
            [failure] => failure.diagnostic.to_string(),
            other => panic!("expected one failure, got {other:?}"),
        }
    }

    pub fn firepower(&self, unit: UnitId) -> f64 {
        self.runtime.stat(unit, self.field.ids.firepower, 100.0)
    }

    pub fn checksum(&self) -> u64 {
        self.runtime.snapshot().checksum()
    }
}

/// Asserts that `text` holds each of these.
#[track_caller]
pub fn assert_says(text: impl ToString, pieces: &[&str]) {
    let text = text.to_string();
    for piece in pieces {
        assert!(text.contains(piece), "no `{piece}` in: {text}");
    }
}
