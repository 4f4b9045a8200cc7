//! `brevet balance`. Its intervals are tested beside their code.

use serde_json::{Value, json};

use crate::run::{call, game, result};

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_pack_does_not_differ_from_itself() {
    let report = result(&game(), "balance game --against game --battles 10");
    assert_eq!(
        json!([report["battles"], report["battles_changed"]]),
        json!([10, 0])
    );
    for key in ["win_rate_change", "surviving_value_change", "ticks_change"] {
        let change = &report[key];
        assert_eq!(change["estimate"], 0.0);
        assert!(figure(&change["low"]) < 0.0 && figure(&change["high"]) > 0.0);
    }
    assert!(
        report["conclusion"]
            .as_str()
            .unwrap()
            .contains("within noise")
    );
}

#[test]
fn a_planted_difference_is_found_with_its_sign() {
    let game = game();
    game.pack("weak", &["game"]);
    game.write(
        "weak/tune.lua",
        "tune('game.edge', { with = { percent = -70 } })",
    );
    let cases = [
        ("game --set game.edge.percent=200", 1.0),
        ("game --against weak", -1.0),
        ("weak --without game.edge", 1.0),
    ];
    for (variant, sign) in cases {
        let report = result(&game, &format!("balance {variant} --battles 24"));
        let change = &report["win_rate_change"];
        assert!(figure(&change["low"]) * sign > 0.0, "{variant}: {change}");
        assert!(figure(&change["high"]) * sign > 0.0, "{variant}: {change}");
    }
}

#[test]
fn the_figures_are_those_of_the_same_seeds_run_one_by_one() {
    let game = game();
    let report = result(&game, "balance game --battles 4 --seed 20");
    let runs: Vec<_> = (20..24)
        .map(|seed| result(&game, &format!("run game --seed {seed}")))
        .collect();
    let mean = |of: &dyn Fn(&Value) -> f64| runs.iter().map(of).sum::<f64>() / 4.0;
    let baseline = &report["baseline"];
    assert_eq!(baseline["ticks"], mean(&|run| figure(&run["ticks"])));
    assert_eq!(
        baseline["win_rate"]["estimate"],
        mean(&|run| f64::from(run["winner"] == "blue"))
    );
    let tanks = &baseline["ranks_by_type"]["tank"];
    assert_eq!(tanks["units"], 24);
    let promotions = mean(&|run| {
        (0..2)
            .map(|at| figure(&run["houses"][at]["promotions"]))
            .sum()
    });
    let shares: f64 = (0..2)
        .map(|at| figure(&tanks["reached"][at]["share"]))
        .sum();
    assert!(promotions > 0.0 && (shares * 6.0 - promotions).abs() < 1e-9);
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let game = game();
    let line = "balance game --without game.lucky --battles 18 --threads";
    assert_eq!(
        result(&game, &format!("{line} 1")),
        result(&game, &format!("{line} 3"))
    );
}

#[test]
fn a_sweep_has_a_variant_for_each_value() {
    let report = result(
        &game(),
        "balance game --sweep game.edge.percent=-100,0,900 --battles 4",
    );
    let sweep = &report["sweep"];
    assert_eq!(sweep[0]["value"], -100);
    assert_eq!(sweep[0]["variant"]["win_rate"]["estimate"], 0.0);
    assert_eq!(sweep[1]["battles_changed"], 0);
    assert_eq!(sweep[2]["variant"]["win_rate"]["estimate"], 1.0);
}

#[test]
fn the_html_report_stands_alone_and_shows_a_packs_text_as_text() {
    let game = game();
    let scenario = game.read("game/scenarios/default.toml");
    game.write(
        "game/scenarios/default.toml",
        scenario.replace("blue", "<script>"),
    );
    for _ in 0..2 {
        call(&game, "balance game --battles 1 --html report.html").exits(0);
    }
    let page = game.read("report.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("<svg"));
    for unwanted in ["<script", "src=", "href=", "url(", "NaN"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
    call(&game, "balance game --html game/rules.lua")
        .exits(2)
        .says(&["would overwrite"]);
}

#[test]
fn faults_are_reported_and_not_averaged_away() {
    let game = game();
    call(&game, "balance game --without game.lukcy")
        .exits(2)
        .says(&["game.lucky"]);
    call(&game, "balance game --sweep game.edge.percent=1,,2").exits(2);
    call(&game, "balance game --battles 0").exits(2);
    game.write(
        "game/bad.lua",
        "enable('bad')\nrule('bad', { every = 5, tick = function() error('oops') end })",
    );
    let output = call(&game, "balance game --battles 3 --ticks 10").exits(1);
    output.says(&["game/bad.lua:2", "failed 12 times"]);
}

#[test]
fn failures_and_cut_short_battles_head_every_report() {
    let game = game();
    let heads = |flags: &str, status, caveat: &str| {
        let line = format!("balance game --battles 2 --html report.html{flags}");
        let text = call(&game, &line).exits(status).stdout;
        let page = game.read("report.html");
        for report in [&text, &page] {
            assert!(report.find(caveat).unwrap() < report.find("Variant").unwrap());
            assert!(!report.contains("No difference"), "{report}");
        }
        assert!(!text.contains("within noise") && !page.contains(">within noise<"));
        let document = call(&game, &format!("{line} --json")).exits(status).json();
        assert!(
            document["caveats"].to_string().contains(caveat),
            "{document}"
        );
        assert!(
            document["conclusion"]
                .as_str()
                .unwrap()
                .starts_with("No conclusion")
        );
    };
    assert_eq!(
        result(&game, "balance game --battles 2")["caveats"],
        json!([])
    );
    heads(" --ticks 5", 0, "4 of 4 battles were cut short");
    game.write(
        "game/bad.lua",
        "enable('bad')\nrule('bad', { every = 5, tick = function() error('oops') end })",
    );
    heads("", 1, "game/bad.lua:2");
}

#[test]
fn promotions_to_another_type_are_counted_as_in_the_battle() {
    let game = game();
    let run = result(&game, "run citizen-soldiers");
    let houses = run["houses"].as_array().unwrap().iter();
    let promotions: f64 = houses.map(|it| figure(&it["promotions"])).sum();
    let ranks = &result(&game, "balance citizen-soldiers --battles 1")["baseline"]["ranks"];
    let counted = figure(&ranks["units"]) * figure(&ranks["reached"][0]["share"]);
    assert!(
        promotions > 0.0 && (counted - promotions).abs() < 1e-9,
        "{ranks}"
    );
}

#[test]
fn a_type_that_could_be_promoted_counts_even_if_none_is() {
    let report = result(&game(), "balance citizen-soldiers --battles 1 --ticks 1");
    let ranks = &report["baseline"]["ranks"];
    assert!(figure(&ranks["units"]) > 0.0);
    assert_eq!(ranks["reached"][0]["share"], 0.0);
}

#[test]
fn only_a_replacement_that_is_earned_is_a_promotion() {
    let timer = |call| {
        format!(
            "every = 5, tick = function() for _, it in world.houses()[1]:units() do if it.type.id == 'tank' then {call} end end end"
        )
    };
    let on_xp = |call| {
        format!(
            "{}, on = {{ xp_gained = function(_, award) {call} end }}",
            timer("it:add_xp(1)")
        )
    };
    for (rule, promotions) in [
        (timer("it:replace_with('depot')"), 0),
        (timer("it:replace_with('depot', true)"), 3),
        (on_xp("award.unit:replace_with('depot')"), 3),
        (on_xp("award.unit:replace_with('depot', false)"), 0),
    ] {
        let game = game();
        game.write(
            "game/hex.lua",
            format!("enable('hex') rule('hex', {{ {rule} }})"),
        );
        let run = result(&game, "run game --ticks 6");
        assert_eq!(run["houses"][0]["promotions"], promotions, "{rule}");
        let account = call(&game, "run game --ticks 6").exits(0).stdout;
        let told = |topic: &str| {
            account
                .lines()
                .filter(|it| it.contains(topic) && it.contains("becomes"))
                .count()
        };
        assert_eq!(
            (told(" rank "), told(" change ")),
            (promotions, 3 - promotions)
        );
        let report = result(&game, "balance game --battles 1 --ticks 6");
        let share = &report["baseline"]["ranks_by_type"]["tank"]["reached"][0]["share"];
        assert_eq!(figure(share) * 6.0, promotions as f64, "{rule}");
    }
}
