//! Works out each section's ancestors, from Ares's `[Child]:[Parent]` and Phobos's `$Inherits=A,B`.

use super::{Ini, Section};
use crate::import::notes::{Place, quote};

pub const INHERITS: &str = "$Inherits";
/// Parents followed from one section, and from all together. A read may visit every one, and no
/// mod comes near either.
const MAX_ANCESTORS: usize = 128;
const MAX_ANCESTORS_IN_ALL: usize = 100_000;

#[derive(Default)]
pub struct Lineage {
    /// Indexes of sections, depth first.
    pub ancestors: Vec<usize>,
    /// What is wrong with it, for a note if the section is imported.
    pub faults: Vec<(Place, String)>,
}

impl Ini {
    /// Once all files are read, so that a parent may come later than its child.
    pub(super) fn link(&mut self) {
        let mut budget = MAX_ANCESTORS_IN_ALL;
        for index in 0..self.sections.len() {
            let allowance = budget.min(MAX_ANCESTORS);
            let mut climb = Climb {
                ini: self,
                lineage: Lineage::default(),
                path: Vec::new(),
                steps_left: Some(allowance),
            };
            climb.from(index);
            budget -= allowance - climb.steps_left.unwrap_or(0);
            self.sections[index].lineage = climb.lineage;
        }
    }
}

struct Climb<'a> {
    ini: &'a Ini,
    lineage: Lineage,
    /// From the first section to the one whose parents are being followed.
    path: Vec<usize>,
    /// `None` once it has given up.
    steps_left: Option<usize>,
}

impl Climb<'_> {
    fn from(&mut self, index: usize) {
        let child = &self.ini.sections[index];
        self.path.push(index);
        for (name, place) in parents(child) {
            let Some(steps) = self.steps_left else { break };
            self.steps_left = steps.checked_sub(1);
            // `[Gun]:[GUN]` means the other spelling.
            let spellings = self.ini.spellings(name);
            let fault = match spellings.min_by_key(|&it| it == index) {
                _ if steps == 0 => "is too far up the family tree, and is skipped",
                None => "has no section",
                Some(parent) if self.path.contains(&parent) => {
                    "leads round in a circle, which stops here"
                }
                Some(parent) if self.lineage.ancestors.contains(&parent) => continue,
                Some(parent) => {
                    self.lineage.ancestors.push(parent);
                    self.from(parent);
                    continue;
                }
            };
            let message = format!(
                "{}, the parent of {}, {fault}",
                quote(name),
                quote(&child.name)
            );
            self.lineage.faults.push((place.clone(), message));
        }
        self.path.pop();
    }
}

fn parents(section: &Section) -> impl Iterator<Item = (&str, &Place)> {
    let ares = section
        .parent
        .iter()
        .map(|(name, place)| (name.as_str(), place));
    let phobos = section.own(INHERITS).into_iter().flat_map(|entry| {
        let names = entry.value.split(',').map(str::trim);
        names.map(move |name| (name, &entry.place))
    });
    ares.chain(phobos).filter(|(name, _)| !name.is_empty())
}
