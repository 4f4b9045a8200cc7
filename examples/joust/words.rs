//! What the game offers to scripts.

use std::sync::LazyLock;

use brevet::{CommandId, Description, Error, EventId, QueryId, StatId, Vocabulary};

pub struct Words {
    pub game: Description,
    pub damage_dealt: EventId,
    pub hp: QueryId,
    pub heal: CommandId,
    pub lance: StatId,
}

pub static WORDS: LazyLock<Words> = LazyLock::new(|| opt_in().expect("the words are well-formed"));

fn opt_in() -> Result<Words, Error> {
    let mut words = Vocabulary::new(10); // ticks a second
    words.declare(r#"stats.lance = { doc = "The damage of one blow." }"#)?;
    let damage_dealt = words.event("damage_dealt", &["attacker", "victim", "amount"])?;
    let (hp, _x) = (words.query("unit.hp")?, words.query("unit.x")?);
    let (heal, lance) = (words.command("unit.heal")?, words.stat("lance")?);

    let mut game = Description::new("joust", words);
    game.type_table = Some("units".into()); // packs declare types under `[units.ID]`
    Ok(Words {
        game,
        damage_dealt,
        hp,
        heal,
        lance,
    })
}
