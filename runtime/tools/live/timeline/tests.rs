use super::*;
use crate::tools::battle::Tools;
use crate::tools::game::{HouseSetup, Spawn};
use crate::{Description, Options, Pack, Packs, UnitType, Vocabulary};

/// The ticks of the snapshots that are kept of 1,350 ticks, if 200 units each keep so many bytes.
fn snapshots(bytes: usize) -> Vec<u64> {
    let script =
        format!("bonus('b', {{ state = {{ text = string.rep('x', {bytes}) }} }}) grant('b')");
    let files = [
        ("mod.toml", "name = 'p'\nversion = '1.0.0'\napi = 1"),
        ("a.lua", &script),
    ];
    let mut game = Description::new("g", Vocabulary::new(15));
    game.catalogue
        .types
        .push(UnitType::new("cart", "vehicle", 1, 1));
    let opening = Arc::new(Edition {
        tools: Arc::new(Tools::described(game)),
        packs: Packs::resolve([Pack::from_files(files).unwrap()]).unwrap(),
        options: Options::default(),
    });
    let mut battle = Battle::empty(opening.compile().unwrap()).unwrap();
    let house = battle.add_house(&HouseSetup::default()).unwrap();
    for _ in 0..200 {
        battle.spawn(&Spawn::new("cart", house)).unwrap();
    }
    let recording = Recording {
        scenario: None,
        seed: 1,
        opening,
        entries: Vec::new(),
    };
    let mut timeline = Timeline::new(recording, battle);
    (0..1350).for_each(|_| timeline.step());
    timeline.moments.iter().map(|it| it.tick).collect()
}

#[test]
fn large_state_thins_the_snapshots() {
    assert_eq!(snapshots(10), Vec::from_iter((0..=1350).step_by(45)));
    // Of 12 MB each, 256 MiB hold 22, and there would be 31.
    assert_eq!(snapshots(60_000), Vec::from_iter((0..=1350).step_by(90)));
}
