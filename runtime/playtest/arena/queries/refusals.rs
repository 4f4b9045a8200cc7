//! Why an order would come to nothing, whether a script, a scenario or a player gives it.

use std::fmt::Display;

use brevet::Error;

use super::UnitRef;
use crate::arena::data::{Layer, Movement};
use crate::arena::figures::{MAX_NESTING, MAX_QUEUE};
use crate::arena::parts::House;
use crate::arena::world::Errand;

/// The reason, for people.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

pub type Verdict = Result<(), Refusal>;

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Usage(refusal.0)
    }
}

pub fn require(holds: bool, otherwise: impl Display) -> Verdict {
    (holds.then_some(())).ok_or_else(|| Refusal(otherwise.to_string()))
}

/// Whether a battle has room for one more of something.
pub fn check_room(count: usize, most: usize, what: &str) -> Verdict {
    let reason = format_args!("a battle holds at most {most} {what}");
    require(count < most, reason)
}

/// A script may still cancel the quote.
pub fn check_queue_has_room(house: &House) -> Verdict {
    let reason = format_args!("a build queue holds at most {MAX_QUEUE}");
    require(house.queue().len() < MAX_QUEUE, reason)
}

/// Whether it has a build to hold, resume or cancel.
pub fn check_has_build(house: &House) -> Verdict {
    let reason = format_args!("{} is building nothing", house.name);
    require(!house.queue().is_empty(), reason)
}

/// A unit in a sentence, as `Light Tank #4`.
impl Display for UnitRef<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} #{}", self.spec().name(), self.id.0)
    }
}

impl UnitRef<'_> {
    /// `otherwise` is the rest of a sentence about it.
    pub fn require(&self, holds: bool, otherwise: impl Display) -> Verdict {
        require(holds, format_args!("{self} {otherwise}"))
    }

    pub fn check_outside(&self) -> Verdict {
        self.require(self.transport().is_none(), "is inside a transport")?;
        self.require(!self.is_stowed(), "is off the map")
    }

    /// Whether it takes any order at all.
    pub fn check_active(&self) -> Verdict {
        self.check_outside()?;
        self.require(!self.being_sold, "is being sold")
    }

    /// Whether it can be sent anywhere, or chronoshifted.
    pub fn check_mobile(&self) -> Verdict {
        let is_mobile = self.spec().movement != Movement::Fixed;
        let kind = if self.spec().is_prop() {
            "prop"
        } else {
            "structure"
        };
        self.require(is_mobile, format_args!("is a {kind}, and cannot move"))?;
        self.check_active()
    }

    pub fn check_not_disarmed(&self) -> Verdict {
        self.require(
            !self.is_disarmed(),
            "is disarmed, or has a `fire_rate` of 0",
        )
    }

    pub fn check_carries_ore(&self) -> Verdict {
        self.require(self.capacity() > 0, "cannot carry ore")
    }

    pub fn check_attack(&self, target: &Self) -> Verdict {
        if !self.fires_inside() {
            self.check_active()?;
        }
        target.require(!target.spec().is_prop(), "is a prop, and nobody's target")?;
        self.require(self.slot != target.slot, "cannot attack itself")?;
        target.check_outside()?;
        target.require(self.visible(target.id).is_some(), "is hidden")?;
        if self.can_attack(target) || self.can_crush(target) {
            return Ok(());
        }
        self.require(self.weapons().next().is_some(), "has no weapon")?;
        let place = match self.world.layer(target.slot) {
            Layer::Air => ", which is in the air",
            Layer::Water => ", which is on water",
            Layer::Land => "",
        };
        Err(Refusal(format!("{self} has no weapon for {target}{place}")))
    }

    /// Whether a unit that takes an order to attack would then do more than stand there.
    pub fn check_would_fire(&self, target: &Self) -> Verdict {
        let weapon = self.best_weapon(target);
        let Some(weapon) = weapon.filter(|_| !self.demolishes(target)) else {
            return Ok(());
        };
        self.check_not_disarmed()?;
        let is_needed = !weapon.heals() || target.is_hurt();
        self.require(is_needed, format_args!("heals, and {target} is not hurt"))?;
        let can_dock = self.dock.or_else(|| self.nearest_dock()).is_some();
        let gets_ammo = self.has_ammo() || self.spec().data.reload.is_some() || can_dock;
        self.require(gets_ammo, "is out of ammo, with nowhere to rearm")?;
        let reaches = self.distance(target) <= self.range(weapon) || self.speed() != 0.0;
        let reason = format_args!("cannot move, and {target} is out of its range");
        self.require(reaches, reason)
    }

    pub fn check_put_inside(&self, host: &Self) -> Verdict {
        let is_apart = !self.world.is_within(host.slot, self.slot);
        self.require(
            is_apart,
            format_args!("would be inside itself, since {host} is inside it"),
        )?;
        let reason = format_args!("would be nested more than {MAX_NESTING} deep");
        self.require(self.world.fits_inside(self.slot, host.slot), reason)
    }

    /// Whether it could enter a host, or dock there. A seat may come free while it is on its way.
    pub fn check_visit(&self, errand: Errand) -> Verdict {
        let (Errand::Enter(id) | Errand::Dock(id)) = errand else {
            return Ok(());
        };
        let host = self.other_alive(id);
        let Some(host) = host.filter(|_| self.transport() != Some(id)) else {
            return Ok(());
        };
        self.check_mobile()?;
        host.require(host.slot != self.slot, "is the unit itself")?;
        host.require(self.is_friend(&host), "is an enemy's")?;
        host.check_outside()?;
        let spec = host.spec();
        if let Errand::Dock(_) = errand {
            return host.require(spec.is_structure(), "is no structure to dock at");
        }
        if spec.data.grinder || self.world.can_board(self.slot, host.slot) {
            return Ok(());
        }
        host.require(spec.data.passengers > Some(0), "takes no passengers")?;
        let is_allowed = spec.carries.include(self.spec());
        host.require(is_allowed, format_args!("cannot carry {self}"))?;
        host.require(!self.touches(&host), "has no room")
    }
}
