//! Damage that is yet to be done: shots in the air, mines in the ground, and blasts.

use std::collections::BTreeMap;
use std::sync::Arc;

use brevet::{Carried, Cause, HouseId, UnitId};
use serde::{Deserialize, Serialize};

use crate::arena::account::{Account, Step};
use crate::arena::figures::{MAX_CARRIED, MAX_SHOTS};
use crate::arena::geometry::{Point, Rect};

/// Who is behind a hit. Its house and type are kept for the tallies, since it may die first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attacker {
    pub id: UnitId,
    pub house: HouseId,
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
}

/// Damage on its way to one or more victims.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strike {
    pub attacker: Option<Attacker>,
    pub target: Option<UnitId>,
    pub weapon: Option<Arc<str>>,
    pub warhead: Option<Arc<str>>,
    pub amount: i64,
    pub cause: Cause,
    /// The shooter's bonuses as a shot left. Without it, those that the attacker holds act.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<Carried>,
    /// How the amount came about. It is kept only while tracing, so it is no part of a checksum.
    #[serde(skip)]
    pub account: Vec<Step>,
}

impl Strike {
    /// One that comes from no weapon.
    pub fn new(by: Option<Attacker>, amount: i64, warhead: Option<&str>, cause: &Cause) -> Self {
        Self {
            attacker: by,
            target: None,
            weapon: None,
            warhead: warhead.map(Into::into),
            amount,
            cause: cause.clone(),
            carried: None,
            account: Vec::new(),
        }
    }

    /// The account of a hit, as far as the strike that makes it.
    pub fn open_account(&self, tracing: bool) -> Account {
        let mut account = Account::new(tracing, &self.account);
        if self.account.is_empty() {
            // One with a weapon is such as a shot that was in the air when the battle was saved.
            let step = self.weapon.as_ref().map_or("base", |_| "weapon");
            account.step(step, self.amount as f64, || match &self.weapon {
                Some(weapon) => (format!("{weapon}, with any bonuses"), Vec::new()),
                None => (self.cause.name().to_owned(), Vec::new()),
            });
        }
        account
    }

    pub fn attacker_id(&self) -> Option<UnitId> {
        self.attacker.as_ref().map(|it| it.id)
    }
}

/// A strike on everything around a point.
pub struct Blast {
    pub strike: Strike,
    pub at: Point,
    pub reach: i32,
    /// Whether it reaches only what is airborne, or only what is not.
    pub aloft: Option<bool>,
}

/// A strike on its way to a point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub strike: Strike,
    pub heals: bool,
    pub from: Point,
    pub at: Point,
    pub to: Point,
    /// It is aimed at something airborne.
    pub aloft: bool,
    pub homing: bool,
    /// Leptons a tick.
    pub speed: i32,
}

/// Those in the air, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Shot>", into = "Vec<Shot>")]
pub struct Shots {
    all: Vec<Shot>,
    /// The size of all that they carry.
    carried: usize,
}

impl From<Vec<Shot>> for Shots {
    fn from(all: Vec<Shot>) -> Self {
        let carried = carried_by(&all);
        Self { all, carried }
    }
}

impl From<Shots> for Vec<Shot> {
    fn from(shots: Shots) -> Self {
        shots.all
    }
}

fn carried_by<'a>(shots: impl IntoIterator<Item = &'a Shot>) -> usize {
    let carried = shots.into_iter().flat_map(|it| &it.strike.carried);
    carried.map(Carried::size).sum()
}

impl Shots {
    pub fn iter(&self) -> impl Iterator<Item = &Shot> {
        self.all.iter()
    }

    pub fn has_room(&self) -> bool {
        self.all.len() < MAX_SHOTS && self.carried < MAX_CARRIED
    }

    /// Gives the size of what it carries.
    pub fn add(&mut self, shot: Shot) -> usize {
        let size = carried_by([&shot]);
        self.carried += size;
        self.all.push(shot);
        size
    }

    /// Moves them on by a tick, and takes out those that arrive. `locate` says where a target is,
    /// and whether it is airborne.
    pub fn fly(
        &mut self,
        map: Rect,
        locate: impl Fn(UnitId) -> Option<(Point, bool)>,
    ) -> Vec<Shot> {
        let arrives = |shot: &mut Shot| {
            if let Some(target) = shot.strike.target.filter(|_| shot.homing).and_then(&locate) {
                (shot.to, shot.aloft) = target;
            }
            shot.at = map.nearest(shot.at.toward(shot.to, shot.speed));
            shot.at == shot.to
        };
        let arrived: Vec<_> = self.all.extract_if(.., arrives).collect();
        self.carried -= carried_by(&arrived);
        arrived
    }

    pub fn retain_warheads(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.retain(|shot| shot.strike.warhead.as_deref().is_none_or(&mut keep));
    }

    pub fn retain(&mut self, keep: impl FnMut(&Shot) -> bool) {
        self.all.retain(keep);
        self.carried = carried_by(&self.all);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mine {
    pub at: Point,
    pub layer: Attacker,
    pub weapon: Arc<str>,
    pub amount: i64,
}

impl Mine {
    /// What it does to the unit that sets it off, as a shot that lands on that unit.
    pub fn into_shot(self, target: UnitId, at: Point, warhead: Option<&str>) -> Shot {
        let mut strike = Strike::new(Some(self.layer), self.amount, warhead, &Cause::new("mine"));
        (strike.target, strike.weapon) = (Some(target), Some(self.weapon));
        Shot {
            strike,
            heals: false,
            from: at,
            at,
            to: at,
            aloft: false,
            homing: false,
            speed: 0,
        }
    }
}

/// At most one to a cell.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mines(BTreeMap<u32, Mine>);

impl Mines {
    pub fn iter(&self) -> impl Iterator<Item = &Mine> {
        self.0.values()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn under(&self, at: Point) -> Option<&Mine> {
        self.0.get(&at.cell())
    }

    pub fn add(&mut self, mine: Mine) {
        self.0.insert(mine.at.cell(), mine);
    }

    pub fn take(&mut self, at: Point) -> Option<Mine> {
        self.0.remove(&at.cell())
    }

    pub fn retain_weapons(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|_, mine| keep(&mine.weapon));
    }
}
