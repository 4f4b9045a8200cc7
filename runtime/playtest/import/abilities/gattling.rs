//! `IsGattling`: a pair of weapons for each stage of winding up.

use super::modes::{MAX_NUMBERED, Modes, STRIDE, flag, numbered};
use super::script::Script;
use crate::import::MAX_TICKS;
use crate::import::lua::list;
use crate::import::notes::Topic;
use crate::import::units::Draft;
use crate::import::weapons::Weapon;

pub fn add<'a>(
    draft: &Draft<'a>,
    weapons: &'a [Weapon<'a>],
    modes: &mut Modes<'a>,
    script: &mut Script,
) {
    let Some(flag) = flag(draft, "IsGattling") else {
        return;
    };
    let view = &draft.view;
    let [usual, elite] = ends(draft);
    if usual.len() < 2 {
        let problem = "has no effect without two stages or more, each with its `StageN`";
        return flag.note(Topic::BadValue, problem);
    }
    modes.claim(flag);
    // The stages say how many weapons there are.
    view.whole("WeaponCount", 0..=MAX_NUMBERED);
    for stage in 1..usual.len() as i64 {
        let [ground, air] = [1, 2].map(|it| numbered(draft, weapons, 2 * stage + it));
        if ground[0].is_none() {
            let key = format!("Weapon{}", 2 * stage + 1);
            view.note_missing(&key, "that stage has the first one's weapon");
        }
        modes.push(ground, air);
    }
    let up = view.whole("RateUp", 0..=MAX_TICKS).unwrap_or_else(|| {
        view.note_missing("RateUp", "at the games' default of 0 it never winds up");
        0
    });
    // At 0 it unwinds at once.
    let down = view.whole("RateDown", 0..=MAX_TICKS).filter(|&it| it > 0);
    let params = [usual, elite].map(|mut ends| {
        let most = ends.pop().unwrap_or(0);
        vec![
            ("stages", list(ends)),
            ("most", most.to_string()),
            ("up", up.to_string()),
            ("down", down.unwrap_or(most).to_string()),
            ("stride", STRIDE.to_string()),
        ]
    });
    script.grant_by_rank("gattling", &draft.unit, params);
}

/// Where each stage ends, for an ordinary unit and for an elite one.
fn ends(draft: &Draft) -> [Vec<i64>; 2] {
    let view = &draft.view;
    let mut ends = [Vec::new(), Vec::new()];
    for stage in 1..=view
        .whole("WeaponStages", 0..=MAX_NUMBERED / 2)
        .unwrap_or(0)
    {
        let key = format!("Stage{stage}");
        let Some(usual) = view.get_derived(&key) else {
            view.note_missing(&key, "the stages from there on are left out");
            break;
        };
        let elite = view.get_derived(&format!("Elite{key}")).unwrap_or(usual);
        for (ends, field) in ends.iter_mut().zip([usual, elite]) {
            ends.push(field.whole(ends.last().copied().unwrap_or(0)..=MAX_TICKS));
        }
    }
    ends
}
