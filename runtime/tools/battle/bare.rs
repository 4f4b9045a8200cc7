//! The stand-in for a game that is known only by its description.
//!
//! Its units have their types' figures and do nothing, which is enough to load packs and to work
//! stats out.

use std::rc::Rc;

use crate::tools::game::{Game, Host, Outcome, Scenario, Spawn};
use crate::{
    Cause, Description, Error, Options, Packs, Program, QueryId, Runtime, Snapshot, StatId, Swap,
    UnitId, UnitType, Value, View, World,
};

pub struct Bare {
    runtime: Runtime,
    figures: Rc<Figures>,
}

/// The game's description, with its catalogue under the packs.
pub struct Figures {
    game: Description,
    types: Vec<UnitType>,
}

impl Figures {
    fn type_of(&self, view: &View, unit: UnitId) -> Option<&UnitType> {
        let id = view.type_of(unit)?;
        self.types.iter().find(|it| it.id.to_lowercase() == id)
    }
}

impl World for Figures {
    /// A unit is unhurt, and has no more of anything else than its type says.
    fn answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value {
        let words = &self.game.vocabulary;
        let unit = args.first().and_then(Value::as_unit);
        let unit = unit.and_then(|it| Some((it, self.type_of(view, it)?)));
        let Some(entry) = words
            .entries()
            .find(|it| words.offered_query(&it.name) == Some(query))
        else {
            return Value::Nil;
        };
        let figure = |(unit, unit_type): (UnitId, &UnitType)| match &*entry.name {
            "unit.hp" | "unit.max_hp" => {
                let base = unit_type.max_hp as f64;
                let stat = words.offered_stat("max_hp");
                Some(libm::trunc(
                    stat.map_or(base, |it| view.stat(unit, it, base)),
                ))
            }
            name => unit_type.stats.get(name.strip_prefix("unit.")?).as_number(),
        };
        match &*entry.type_name {
            "number" | "whole" | "exact" | "ticks" => unit.and_then(figure).unwrap_or(0.0).into(),
            "boolean" => false.into(),
            "string" => "".into(),
            "table" | "set" => Value::List(Vec::new()),
            list if list.ends_with("[]") => Value::List(Vec::new()),
            _ => Value::Nil,
        }
    }

    fn base_stat(&self, view: &View, unit: UnitId, stat: StatId, _: Option<&str>) -> Option<f64> {
        let (words, unit_type) = (&self.game.vocabulary, self.type_of(view, unit)?);
        let mut names = words.entries().map(|it| &*it.name);
        match names.find(|it| words.offered_stat(it) == Some(stat))? {
            "max_hp" => Some(unit_type.max_hp as f64),
            name => unit_type.stats.get(name).as_number(),
        }
    }
}

impl Host for Bare {
    fn parts(&self) -> (&Runtime, &dyn World) {
        (&self.runtime, &*self.figures)
    }

    fn parts_mut(&mut self) -> (&mut Runtime, &dyn World) {
        (&mut self.runtime, &*self.figures)
    }

    fn obey(&mut self) {
        while let Some(command) = self.runtime.next_command(&*self.figures) {
            (self.runtime).ignored(&command, "only the game itself can carry it out");
        }
    }

    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap, Error> {
        let (program, figures) = Self::load(&self.figures.game, packs, options)?;
        self.swap(program, figures)
    }
}

impl Game for Bare {
    type Data = Rc<Figures>;
    type State = ();

    fn load(
        game: &Description,
        packs: &Packs,
        options: &Options,
    ) -> Result<(Program, Self::Data), Error> {
        let catalogue = game.catalogue_under(packs)?;
        let (game, types) = (game.clone(), catalogue.types.clone());
        let program = Program::compile(packs, &game.vocabulary, catalogue, options)?;
        Ok((program, Rc::new(Figures { game, types })))
    }

    fn start(
        runtime: Runtime,
        figures: Self::Data,
        _: Option<&Scenario>,
        _: u64,
    ) -> Result<Self, Error> {
        Ok(Self { runtime, figures })
    }

    fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        let cause = Cause::new("scenario");
        (self.runtime).spawn(&spawn.type_id, spawn.house, spawn.rank, &cause)
    }

    fn tick(&mut self) {
        self.runtime.advance();
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn save(&self) {}

    fn resume(
        program: Program,
        figures: Self::Data,
        from: Snapshot,
        (): (),
    ) -> Result<Self, Error> {
        let runtime = Runtime::resume(program, from, &*figures)?;
        Ok(Self { runtime, figures })
    }

    fn swap(&mut self, program: Program, figures: Self::Data) -> Result<Swap, Error> {
        let swap = self.runtime.swap(&*figures, program)?;
        self.figures = figures;
        Ok(swap)
    }
}
