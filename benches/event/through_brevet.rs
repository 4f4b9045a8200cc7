//! The same handler as a bonus, with budgets and rollback on, through the public API.

use brevet::{
    Cause, CommandId, EventId, Options, Pack, Packs, Program, QueryId, Runtime, StatId, Table,
    UnitId, UnitType, Value, View, Vocabulary, World,
};

use crate::workload::{Binding, MAX_HP, rank};

pub struct Field {
    hp_query: QueryId,
    hp: Vec<i64>,
}

impl World for Field {
    fn answer(&self, _: &View, query: QueryId, args: &[Value]) -> Value {
        match args[0] {
            Value::Unit(unit) if query == self.hp_query => self.hp[unit.0 as usize - 1].into(),
            _ => MAX_HP.into(),
        }
    }
}

pub struct Game {
    pub runtime: Runtime,
    pub field: Field,
    pub unheard: EventId,
    pub firepower: StatId,
    damage_dealt: EventId,
    heal: CommandId,
}

pub fn id(unit: usize) -> UnitId {
    UnitId(unit as u32 + 1)
}

pub fn game(units: usize, with_state: bool) -> Result<Game, brevet::Error> {
    let mut words = Vocabulary::new(15);
    let damage_dealt = words.event(
        "damage_dealt",
        &[
            "attacker", "victim", "target", "weapon", "amount", "warhead", "lost", "killed",
        ],
    )?;
    let (unheard, firepower) = (
        words.event("cell_entered", &["unit"])?,
        words.stat("firepower")?,
    );
    let (heal, hp_query) = (words.command("unit.heal")?, words.query("unit.hp")?);
    words.query("unit.max_hp")?;

    let body = crate::handler_body("self.unit", with_state.then_some("self.state"));
    let script = format!(
        "bonus('leech', {{ state = {{ total = 0 }}, on = {{ damage_dealt = function(self, hit) {body} end }} }}) grant('leech')
         bonus('strong', {{ stats = {{ firepower = {{ percent = 10 }} }} }}) grant('strong')"
    );
    let pack = Pack::from_files([
        ("mod.toml", "name = 'bench'\nversion = '1.0.0'\napi = 1"),
        ("main.lua", &script),
    ])?;
    let catalogue = [UnitType::new("tank", "vehicle", 100, MAX_HP)]
        .into_iter()
        .collect();
    let mut runtime = Runtime::new(
        Program::compile(
            &Packs::resolve([pack])?,
            &words,
            catalogue,
            &Options::default(),
        )?,
        1,
    );
    let house = runtime.add_house("blue", None, Table::default());
    for unit in 0..units {
        runtime.spawn("tank", house, rank(unit), &Cause::new("scenario"))?;
    }
    let field = Field {
        hp_query,
        hp: vec![MAX_HP; units],
    };
    while runtime.next_command(&field).is_some() {}
    Ok(Game {
        runtime,
        field,
        unheard,
        firepower,
        damage_dealt,
        heal,
    })
}

pub fn binding(units: usize, with_state: bool) -> Binding {
    let Game {
        mut runtime,
        mut field,
        damage_dealt,
        heal,
        ..
    } = game(units, with_state).unwrap();
    let (cause, weapon, warhead) = (
        Cause::new("weapon"),
        Value::from("gun"),
        Value::from("plain"),
    );
    Box::new(move |hits, heals| {
        runtime.advance();
        for hit in hits {
            field.hp[hit.victim] = hit.hp;
            let (attacker, victim) = (id(hit.attacker), id(hit.victim));
            let fields = [
                attacker.into(),
                victim.into(),
                victim.into(),
                weapon.clone(),
                hit.lost.into(),
                warhead.clone(),
                hit.lost.into(),
                false.into(),
            ];
            runtime.emit(&field, damage_dealt, &cause, &fields);
            while let Some(command) = runtime.next_command(&field) {
                if let (true, [Value::Unit(unit), Value::Number(amount)]) =
                    (command.id == heal, &command.args[..])
                {
                    heals.record(unit.0 as usize - 1, *amount as i64);
                }
            }
        }
    })
}
