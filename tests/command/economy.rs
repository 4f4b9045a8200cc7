//! The economy and XP packs in whole battles. Their worked examples are Lua tests, in the packs.

use serde_json::Value;

use crate::workspace::{Workspace, checkout};

struct Battle {
    result: Value,
    log: Vec<Value>,
}

impl Battle {
    fn fight(pack: &str, more: &[&str]) -> Self {
        let space = Workspace::new();
        let pack = checkout(pack);
        let args = [&["run", &pack, "--json", "--log", "log.jsonl"], more].concat();
        let result = space.brevet(&args).exits(0).json();
        let log = space.read("log.jsonl");
        let log = log.lines().map(|it| serde_json::from_str(it).unwrap());
        Self {
            result,
            log: log.collect(),
        }
    }

    fn events<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Value> {
        self.log.iter().filter(move |it| it["event"] == name)
    }

    #[track_caller]
    fn assert_saw(&self, event: &str, field: &str, value: impl Into<Value>) {
        let value = value.into();
        let seen = self.events(event).any(|it| it[field] == value);
        assert!(seen, "no {event} with {field} = {value}");
    }
}

#[test]
fn the_economy_scenario_shows_every_rule() {
    let battle = Battle::fight("mods/economy", &[]);
    for rule in ["std.starting_units", "std.free_unit", "std.cloning_vats"] {
        battle.assert_saw("unit_created", "cause", rule);
    }
    // The miner's 1400 x 0.9 for the country x 0.75 for the plant, and the refinery's own 600.
    battle.assert_saw("unit_built", "price", 945 + 600);
    battle.assert_saw("ore_delivered", "credits", 1250);
    battle.assert_saw("structure_sold", "refund", 400);
    // A ground-up tank: half of 900 x 0.9 x 0.75.
    battle.assert_saw("structure_sold", "refund", 303);
    // The computer's war factory, in full.
    battle.assert_saw("structure_sold", "refund", 2000);

    // The first sale spares the barracks, which goes in a later one.
    let sales = battle.events("fire_sale");
    let sold = sales.map(|it| it["units"].as_array().unwrap().len());
    assert_eq!(sold.filter(|&count| count > 0).collect::<Vec<_>>(), [3, 1]);
    assert_eq!(battle.result["winner"], "blue");
}

#[test]
fn the_final_blow_scenario_makes_elites() {
    let battle = Battle::fight("mods/final-blow", &[]);
    battle.assert_saw("rank_reached", "rank", 2);
    let mut weapons = battle.events("weapon_fired").map(|it| &it["weapon"]);
    assert!(weapons.any(|it| it.as_str().unwrap().starts_with("elite_")));
}

#[test]
fn the_citizen_soldiers_scenario_reaches_the_last_tier() {
    let battle = Battle::fight("mods/citizen-soldiers", &[]);
    let mut promoted = battle.events("unit_replaced").map(|it| &it["old_type"]);
    assert!(promoted.any(|it| it.as_str().unwrap().starts_with("advanced_")));
    assert!(battle.events("ore_delivered").count() > 0);
}

#[test]
fn the_examples_scenario_shows_them_at_work() {
    let battle = Battle::fight("mods/examples", &[]);
    battle.assert_saw("unit_healed", "cause", "examples.life_steal");
    battle.assert_saw("weapon_fired", "cause", "examples.fire_support");
    assert!(battle.result["houses"][0]["credits"].as_i64().unwrap() > 0);
}

/// Tests a pack on `td` whose one script is the manual's Lua block that enables `rule`.
fn swap_td_for(rule: &str, test: &str) {
    let page = std::fs::read_to_string(checkout("docs/xp-systems.md")).unwrap();
    let mut blocks = page.split("```").filter_map(|it| it.strip_prefix("lua"));
    let swap = blocks.find(|it| it.contains(&format!("enable(\"{rule}\"")));
    let space = Workspace::new();
    space
        .pack("swap", &["td"])
        .write("swap/swap.lua", swap.unwrap())
        .write("swap/tests/swap.lua", test);
    space.brevet(&["test", "swap"]).exits(0);
    space.brevet(&["run", "swap", "--ticks", "450"]).exits(0);
}

#[test]
fn the_manual_swaps_td_to_final_blow() {
    let test = r#"test("only the killer earns", function(t)
        local first, last = t:spawn("e1", { house = "gdi" }), t:spawn("e1", { house = "gdi" })
        local victim = t:spawn("bike", { house = "nod" })
        world.damage(victim, { amount = victim.hp - 1, attacker = first })
        world.damage(victim, { amount = 1, attacker = last })
        t:equal({ first.xp, last.xp, last.rank, last.next_rank_xp }, { 0, 500, 1, 600 })
        t:equal(last:stat("firepower"), 105)
    end)"#;
    swap_td_for("std.final_blow", test);
}

#[test]
fn the_manual_swaps_td_to_promotion() {
    let test = r#"test("a kill turns it into the next type", function(t)
        local tank, victim = t:spawn("ltnk", { house = "nod" }), t:spawn("jeep", { house = "gdi" })
        world.damage(victim, { amount = victim.hp - 1, attacker = tank })
        t:equal({ tank.type.id, tank.xp }, { "ltnk", 0 })
        world.damage(victim, { amount = 1, attacker = tank })
        t:equal({ tank.type.id, tank.xp, tank.rank }, { "mtnk", 0, 0 })
    end)"#;
    swap_td_for("std.promotion", test);
}

#[test]
fn an_ability_of_an_untrainable_type_is_no_idle_grant() {
    let checked = Workspace::new().brevet(&["check", &checkout("mods/final-blow")]);
    let said = checked.exits(0).stderr;
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn a_misspelt_figure_is_named_and_not_ignored() {
    let cases = [
        (
            "free_unit = \"minr\"",
            "`free_unit` of `refinery` is `minr`",
        ),
        ("cost_multipliers.vehicles = 0.5", "category `vehicles`"),
    ];
    for (prop, message) in cases {
        let data = format!("[units.refinery]\ntags = [\"factory_plant\"]\nprops.{prop}\n");
        let space = Workspace::new();
        space
            .pack("typo", &["economy"])
            .write("typo/data/units.toml", data);
        let args = [
            "explain", "typo", "--unit", "refinery", "--owns", "refinery",
        ];
        space.brevet(&args).exits(1).says(&[message]);
    }
}
