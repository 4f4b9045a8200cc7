//! The arena's events, stats, statuses and commands, bound once so that no name is matched in a battle.

use std::sync::LazyLock;

use brevet::{Error, EventId, StatId, StatusId, Vocabulary};

use super::figures::TICKS_PER_SECOND;

/// The handles, which are the same each time the vocabulary is built.
pub fn words() -> &'static Words {
    static WORDS: LazyLock<Words> = LazyLock::new(|| bind().expect(WELL_FORMED).1);
    &WORDS
}

pub const WELL_FORMED: &str = "the arena's vocabulary is fixed, and well-formed";

pub struct Words {
    pub events: Events,
    pub stats: Stats,
    pub statuses: Statuses,
}

/// A vocabulary that as yet offers no query and no command.
pub fn bind() -> Result<(Vocabulary, Words), Error> {
    let mut vocabulary = Vocabulary::new(TICKS_PER_SECOND);
    vocabulary.declare(include_str!("vocabulary.toml"))?;
    let words = Words {
        events: Events::bind(&mut vocabulary)?,
        stats: Stats::bind(&mut vocabulary)?,
        statuses: Statuses::bind(&mut vocabulary)?,
    };
    Ok((vocabulary, words))
}

/// `Verb`, with an enum for the commands of each thing that has some.
macro_rules! verbs {
    ($($of:ident($group:ident) = $prefix:literal { $($verb:ident = $name:literal),* $(,)? })*) => {
        #[derive(Clone, Copy)]
        pub enum Verb { $($of($group)),* }

        $(
            #[derive(Clone, Copy)]
            pub enum $group { $($verb),* }
        )*

        /// Every command with its name, by its index.
        pub const VERBS: &[(Verb, &str)] =
            &[$($((Verb::$of($group::$verb), concat!($prefix, $name))),*),*];
    };
}

verbs! {
    Unit(UnitVerb) = "unit." {
        Heal = "heal", Fire = "fire", Attack = "attack", MoveTo = "move_to", Crush = "crush",
        Dock = "dock", Enter = "enter", Gather = "gather", Deliver = "deliver", Stop = "stop",
        SetStance = "set_stance", SetWait = "set_wait", AddAmmo = "add_ammo", AddLoad = "add_load",
        Scatter = "scatter", LayMine = "lay_mine", Chronoshift = "chronoshift", Unload = "unload",
        ReplaceWith = "replace_with", Sell = "sell", Destroy = "destroy", Remove = "remove",
        SetHouse = "set_house", PutInside = "put_inside", LeaveMap = "leave_map", PutAt = "put_at",
        Face = "face",
        LoseHp = "lose_hp",
    }
    House(HouseVerb) = "house." {
        AddCredits = "add_credits", Build = "build", HoldBuild = "hold_build",
        CancelBuild = "cancel_build", PayBack = "pay_back", FireSale = "fire_sale",
        Win = "win", Lose = "lose",
    }
    World(WorldVerb) = "world." {
        Spawn = "spawn", Damage = "damage", Blast = "blast", AddField = "add_field",
        AddWater = "add_water", SetShortGame = "set_short_game",
    }
}

impl UnitVerb {
    /// Without `unit.`.
    pub fn name(self) -> &'static str {
        &VERBS[self as usize].1["unit.".len()..]
    }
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
    hp_lost("unit", "attacker", "amount", "warhead"),
    unit_dying("unit", "killer"),
    weapon_fired("unit", "target", "shot", "last", "weapon", "delay", "wait", "extra"),
    unit_healed("healer", "unit", "amount", "restored"),
    unit_destroyed("unit", "killer"),
    unit_exploding("unit", "killer", "amount", "warhead", "attacker"),
    target_changed("unit", "target"),
    in_range_changed("unit", "in_range"),
    moving_changed("unit", "moving"),
    order_given("unit", "target", "x", "y"),
    target_considered("unit", "target", "priority"),
    shot_approaching("unit", "attacker", "target", "weapon", "x", "y"),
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
    ammo_per_shot, crusher, loadout, gather_rate, capacity, promotion_cost, shot_sight,
});

handles!(Statuses: StatusId = status {
    hidden, revealed, invulnerable, disarmed, chronoshifted, selling, c4, fires_inside,
});
