//! The pieces of a battle's state that stand alone. Each is plain serde data, keeps its invariants
//! behind private fields, and knows nothing of scripts or of the other units.

mod agenda;
mod firing;
mod house;
mod ore;
mod shots;
mod tallies;

pub use agenda::{Agenda, Task};
pub use firing::{Firing, UsualWait};
pub use house::{Build, House, Which};
pub use ore::{OreField, OreFields};
pub use shots::{Attacker, Blast, Mine, Mines, Shot, Shots, Strike};
pub use tallies::Tally;
