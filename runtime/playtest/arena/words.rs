//! The arena's vocabulary, bound to handles once so that no name is matched in a battle.

use std::sync::LazyLock;

use brevet::{Error, EventId, StatId, StatusId, Vocabulary};

use super::battle::{COMMANDS, Obey};
use super::figures::TICKS_PER_SECOND;
use super::world::{Answer, answers};

/// Everything that the arena offers to scripts.
pub fn vocabulary() -> Vocabulary {
    bind().0
}

/// The handles of [`vocabulary`], which are the same each time it is built.
pub fn words() -> &'static Words {
    static WORDS: LazyLock<Words> = LazyLock::new(|| bind().1);
    &WORDS
}

pub struct Words {
    pub events: Events,
    pub stats: Stats,
    pub statuses: Statuses,
    /// By the index of a query or field.
    pub answers: Vec<Answer>,
    /// By the index of a command.
    pub commands: Vec<Obey>,
}

fn bind() -> (Vocabulary, Words) {
    let mut vocabulary = Vocabulary::new(TICKS_PER_SECOND);
    let words = opt_in(&mut vocabulary).expect("the arena's vocabulary is fixed, and well-formed");
    (vocabulary, words)
}

fn opt_in(vocabulary: &mut Vocabulary) -> Result<Words, Error> {
    vocabulary.declare(include_str!("vocabulary.toml"))?;
    let mut words = Words {
        events: Events::bind(vocabulary)?,
        stats: Stats::bind(vocabulary)?,
        statuses: Statuses::bind(vocabulary)?,
        answers: Vec::new(),
        commands: Vec::new(),
    };
    for (name, answer) in answers() {
        assert_eq!(vocabulary.query(name)?.index(), words.answers.len());
        words.answers.push(answer);
    }
    for (name, obey) in COMMANDS {
        assert_eq!(vocabulary.command(name)?.index(), words.commands.len());
        words.commands.push(*obey);
    }
    Ok(words)
}

/// A struct with a handle for each name, bound by the given method of the vocabulary.
macro_rules! handles {
    ($group:ident: $handle:ty = $method:ident { $($name:ident $(($($field:literal),*))?),* $(,)? }) => {
        pub struct $group {
            $(pub $name: $handle),*
        }

        impl $group {
            fn bind(vocabulary: &mut Vocabulary) -> Result<Self, Error> {
                Ok(Self { $($name: vocabulary.$method(stringify!($name) $(, &[$($field),*])?)?),* })
            }
        }
    };
}

handles!(Events: EventId = event {
    damage_dealt("attacker", "victim", "target", "weapon", "amount", "warhead", "lost", "killed"),
    weapon_fired("unit", "target", "shot", "last", "weapon", "delay", "wait", "extra"),
    unit_healed("healer", "unit", "amount", "restored"),
    unit_destroyed("unit", "killer"),
    unit_exploding("unit", "killer", "amount", "warhead", "attacker"),
    target_changed("unit", "target"),
    in_range_changed("unit", "in_range"),
    moving_changed("unit", "moving"),
    cell_entered("unit"),
    crusher_approaching("unit", "crusher"),
    c4_planted("unit", "target", "ticks"),
    mine_laid("unit", "weapon", "amount"),
    passenger_endangered("transport", "unit", "survives", "attacker"),
    unit_shifted("unit", "ticks"),
    unit_docked("unit", "dock"),
    unit_entered("unit", "transport"),
    unit_exited("unit", "transport"),
    sale_started("unit", "ticks", "crew"),
    structure_sold("unit", "house", "refund"),
    ore_delivered("unit", "house", "credits"),
    price_quoted("house", "type", "price", "ticks", "bundled"),
    build_list("house", "types"),
    unit_built("unit", "house", "price"),
    fire_sale("house", "units"),
    house_joined("house"),
    house_defeated("house"),
    match_started(),
});

handles!(Stats: StatId = stat {
    firepower, fire_rate, vulnerability, reload_rate, max_hp, speed, range, sight, burst,
    ammo_per_shot, crusher, loadout, gather_rate, capacity, promotion_cost,
});

handles!(Statuses: StatusId = status {
    hidden, revealed, invulnerable, disarmed, chronoshifted, selling, c4,
});
