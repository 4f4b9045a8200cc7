//! `brevet explain`.

use serde_json::{Value, json};

use crate::run::{call, game, result};
use crate::workspace::Workspace;

fn firepower(sheet: &Value) -> &Value {
    let stats = sheet["stats"].as_array().unwrap();
    stats.iter().find(|it| it["stat"] == "firepower").unwrap()
}

#[test]
fn a_stat_goes_from_base_to_final_with_the_line_of_each_step() {
    let game = game();
    let line = "explain game --unit TANK --rank 1 --faction north --set game.edge.percent=5";
    let sheet = result(&game, line);
    let stat = firepower(&sheet);
    assert_eq!(json!([stat["base"], stat["value"]]), json!([100.0, 125.0]));
    let steps = stat["modifiers"].as_array().unwrap();
    let veteran = steps
        .iter()
        .find(|it| it["bonus"] == "game.veteran")
        .unwrap();
    assert_eq!(veteran["percent"], 20.0);
    assert_eq!(veteran["file"], "rules.lua");
    let page = call(&game, line).exits(0).stdout;
    for piece in [
        "Hits harder",
        "percent = 20",
        "granted at game/rules.lua:9",
        "+5%",
        "50 / 100 XP",
    ] {
        assert!(page.contains(piece), "no `{piece}` in {page}");
    }
}

#[test]
fn rank_and_faction_decide_what_is_held() {
    let sheet = result(
        &game(),
        "explain game --unit tank --faction south --set game.edge.percent=5",
    );
    assert_eq!(firepower(&sheet)["value"], 100.0);
    assert_eq!(sheet["bonuses"].as_array().unwrap().len(), 2);
}

#[test]
fn a_price_shows_its_fraction_before_the_cut() {
    let game = game();
    let plants = "rule('plants', { before = { price_quoted = function(_, quote)\n\
                  quote.price = quote.price * 0.75 ^ #quote.house:units() end } }) enable('plants')";
    game.write("game/plants.lua", plants);
    let line = "explain game --unit depot --owns depot --owns depot";
    let page = call(&game, line).exits(0).stdout;
    let step = page.lines().find(|it| it.contains("281.25")).unwrap();
    assert!(step.contains("game.plants") && step.contains("game/plants.lua:"));
    let sheet = result(&game, line);
    assert_eq!(
        json!([sheet["price"]["value"], sheet["refund"]["value"]]),
        json!([281, 250])
    );
}

#[test]
fn what_does_not_exist_is_the_callers_fault() {
    let game = game();
    let cases = [
        ("tnak", "did you mean `tank`"),
        ("tank --owns deopt", "did you mean `depot`"),
        ("tank --rank 3", "its last is 2"),
        ("tank --faction nroth", "did you mean `north`"),
    ];
    for (flags, said) in cases {
        call(&game, &format!("explain game --unit {flags}"))
            .exits(2)
            .says(&[said]);
    }
}

#[test]
fn a_rank_can_be_explained_in_packs_where_none_is_earned() {
    let game = game();
    game.write("game/zero.lua", "ranks(function() return false end)");
    let sheet = result(&game, "explain game --unit tank --rank 1");
    let bonuses = sheet["bonuses"].as_array().unwrap();
    assert!(bonuses.iter().any(|it| it["name"] == "game.veteran"));
}

#[test]
fn an_unsellable_structure_pays_nothing() {
    let (game, line) = (game(), "explain economy --unit monument");
    let sheet = result(&game, line);
    assert_eq!(
        json!([sheet["sellable"], sheet["refund"]["value"]]),
        json!([false, 0])
    );
    assert_eq!(sheet["refund"]["steps"][0]["bonus"], "std.unsellable");
    let page = call(&game, line).exits(0).stdout;
    assert!(
        page.contains("Unsellable") && !page.contains("Refund"),
        "{page}"
    );
}

#[test]
fn it_lists_meters_and_casts_and_what_the_house_holds() {
    let sheet = result(&Workspace::new(), "explain classics --unit thane");
    assert_eq!(sheet["meters"][0]["max"], 200.0);
    assert_eq!(sheet["casts"][0]["cooldown"], 9 * 15);
    assert_eq!(sheet["house"]["casts"][0]["name"], "classics.research");
    let text = call(&Workspace::new(), "explain classics --unit thane").stdout;
    assert!(
        text.contains("75 mana") && text.contains("150 credits"),
        "{text}"
    );
}
