//! The sets of weapons between which a type changes, and the `loadouts` that hold them.

use crate::import::ini::Field;
use crate::import::notes::Topic;
use crate::import::sheet::Row;
use crate::import::units::Draft;
use crate::import::weapons::Weapon;

/// Loadouts from one mode to the next: the ordinary one and the elite one.
pub const STRIDE: usize = 2;
/// Of `Weapon1`, `Weapon2` and so on. Yuri's Revenge has 18, and Ares lifts that.
pub const MAX_NUMBERED: i64 = 128;

/// What is in a slot: for an ordinary unit, and for an elite one.
pub type Slot<'a> = [Option<&'a Weapon<'a>>; 2];

/// The primary and the secondary of each mode. The first is the type's own.
pub struct Modes<'a> {
    modes: Vec<[Slot<'a>; 2]>,
    /// The key that gave it more than one.
    claimed_by: Option<String>,
}

impl<'a> Modes<'a> {
    pub fn of(draft: &Draft<'a>) -> Self {
        let slot = |usual, elite: Option<_>| [usual, elite.or(usual)];
        let own = [
            slot(draft.primary, draft.elite[0]),
            slot(draft.secondary, draft.elite[1]),
        ];
        Self {
            modes: vec![own],
            claimed_by: None,
        }
    }

    pub fn own(&self) -> [Slot<'a>; 2] {
        self.modes[0]
    }

    /// Lets one flag of a type decide its modes. A second gets a note.
    pub fn claim(&mut self, flag: Field) -> bool {
        if let Some(other) = &self.claimed_by {
            let problem = format!("has no effect: `{other}` chooses this type's weapons");
            flag.note(Topic::Unsupported, problem);
            return false;
        }
        self.claimed_by = Some(flag.key.to_owned());
        true
    }

    /// Adds a mode, and gives the number of its ordinary loadout.
    pub fn push(&mut self, primary: Slot<'a>, secondary: Slot<'a>) -> usize {
        self.modes.push([primary, secondary]);
        STRIDE * (self.modes.len() - 1)
    }

    /// A loadout cannot empty a slot, so a lone weapon fills all that the type has.
    pub fn push_only(&mut self, weapon: Slot<'a>) -> usize {
        let has_secondary = self.own()[1][0].is_some();
        self.push(weapon, if has_secondary { weapon } else { [None; 2] })
    }

    /// Every slot of every mode.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'a>> {
        self.modes.iter().flatten().copied()
    }

    pub fn weapons(&self) -> impl Iterator<Item = &'a Weapon<'a>> {
        self.slots().flatten().flatten()
    }

    pub fn write(&self, draft: &mut Draft) {
        let loadouts = self.modes.iter().flat_map(|[primary, secondary]| {
            [0, 1].map(|rank| {
                let mut row = Row::default();
                row.maybe("primary", primary[rank].map(|it| it.id));
                row.maybe("secondary", secondary[rank].map(|it| it.id));
                row.into_inline().unwrap_or_default()
            })
        });
        if self.modes.len() > 1 {
            draft.row.list("loadouts", loadouts.skip(1));
        }
    }
}

/// A flag of a type, if it is on.
pub fn flag<'a>(draft: &Draft<'a>, key: &'static str) -> Option<Field<'a>> {
    draft.view.get(key).filter(|it| it.flag() == Some(true))
}

/// `WeaponN` and `EliteWeaponN`.
pub fn numbered<'a>(draft: &Draft<'a>, weapons: &'a [Weapon<'a>], number: i64) -> Slot<'a> {
    let [usual, elite] = ["Weapon", "EliteWeapon"].map(|key| {
        let field = draft.view.get_derived(&format!("{key}{number}"))?;
        Some(&weapons[draft.rules.roster.weapons.resolve(field)?])
    });
    [usual, elite.or(usual)]
}
