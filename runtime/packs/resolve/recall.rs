//! Finds again the packs that a match ran under, from their names and versions.
//!
//! It gives what a user would have typed: the packs at the top, and any other that those would not
//! bring in the right version. So reloading and watching need know nothing of saves.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use semver::{Version, VersionReq};

use super::{InUse, Resolver};
use crate::packs::error::{Diagnostic, Error};
use crate::packs::manifest::check_name;
use crate::packs::shelf::{self, Shelf};
use crate::packs::{Finder, Pack, STD, folder};

/// A pack that a match ran under.
pub(crate) struct Sought<'a> {
    pub name: &'a str,
    pub version: &'a str,
    /// Whether it is known to have been asked for, and not only needed.
    pub was_named: bool,
    /// Where it was then, unless it was installed or built in.
    pub path: Option<PathBuf>,
}

/// How well a pack stands in for one that is sought, from the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    Later,
    Exact,
}

/// A pack, and the path or name that loads it.
type Candidate = (PathBuf, Pack);

impl Sought<'_> {
    fn key(&self) -> String {
        self.name.to_lowercase()
    }

    fn fit(&self, pack: &Pack) -> Fit {
        let (Ok(had), now) = (Version::parse(self.version), &pack.manifest().version) else {
            return Fit::None;
        };
        // A built-in pack comes with the release, which opens every earlier save.
        let is_compatible = pack.path().is_none()
            || VersionReq::parse(self.version).is_ok_and(|range| range.matches(now));
        match now.cmp_precedence(&had) {
            order if order.is_eq() => Fit::Exact,
            order if order.is_gt() && is_compatible => Fit::Later,
            _ => Fit::None,
        }
    }

    fn fit_in(&self, packs: &InUse) -> Fit {
        packs
            .get(&self.key())
            .map_or(Fit::None, |it| self.fit(&it.0))
    }
}

impl Finder {
    /// The paths and names that load these packs. `folders` are looked in, besides the usual places.
    pub(crate) fn recall(
        &self,
        sought: &[Sought],
        folders: &[&Path],
    ) -> Result<Vec<PathBuf>, Error> {
        let (mut resolver, mut requests) = (Resolver::new(self), Vec::new());
        // Those that were named go first, because what they bring need not be looked for.
        for were_named in [true, false] {
            let mut loaded = resolver.reach(&requests);
            let is_wanted = |it: &Sought, fit, loaded: &InUse| match were_named {
                true => it.was_named && fit > Fit::None,
                false => fit > it.fit_in(loaded),
            };
            let mut found = Vec::new();
            for it in sought
                .iter()
                .filter(|it| is_wanted(it, Fit::Exact, &loaded))
            {
                found.extend(
                    resolver
                        .nearest(it, folders)
                        .map(|candidate| (it, candidate)),
                );
            }
            // A pack brings more than any that it depends on, and so comes before them.
            found.sort_by_cached_key(|(_, (request, _))| Reverse(resolver.reach(&[request]).len()));
            for (it, (request, pack)) in found {
                if is_wanted(it, it.fit(&pack), &loaded) && !requests.contains(&request) {
                    resolver.roots(&[&request])?;
                    requests.push(request);
                    loaded = resolver.reach(&requests);
                }
            }
        }
        let loaded = resolver.reach(&requests);
        let missing = Vec::from_iter(sought.iter().filter(|it| it.fit_in(&loaded) == Fit::None));
        if !missing.is_empty() {
            return Err(Error::NotFound(Box::new(
                resolver.lost(&missing, &loaded, folders),
            )));
        }
        if requests.is_empty() {
            requests.push(STD.into());
        }
        Ok(requests)
    }
}

impl Resolver<'_> {
    /// All that these requests bring, even if they do not load together.
    fn reach(&mut self, requests: &[impl AsRef<Path>]) -> InUse {
        self.chosen.clear();
        self.load(requests).ok();
        self.in_use()
    }

    /// The first pack of that very version, or else the newest that fits, or else any of its name.
    fn nearest(&mut self, sought: &Sought, folders: &[&Path]) -> Option<Candidate> {
        // A name from a save is not trusted to be one.
        check_name(sought.name).ok()?;
        let (key, mut found) = (sought.key(), Vec::new());
        // The second look reads every pack in the folders, which may be many.
        for under_any_name in [false, true] {
            let requests = match under_any_name {
                false => self.likely_places(sought, folders),
                true => folders.iter().flat_map(|it| shelf::packs_in(it)).collect(),
            };
            for request in requests {
                match self.identify(&request).filter(|it| it.key() == key) {
                    Some(pack) if sought.fit(&pack) == Fit::Exact => return Some((request, pack)),
                    pack => found.extend(pack.map(|pack| (request, pack))),
                }
            }
        }
        let rank =
            |(_, pack): &Candidate| Reverse((sought.fit(pack), pack.manifest().version.clone()));
        found.into_iter().min_by_key(rank)
    }

    fn likely_places(&self, sought: &Sought, folders: &[&Path]) -> Vec<PathBuf> {
        let key = sought.key();
        let named = |folder: &Path| Shelf::list(folder).named(&key).concat();
        let around = folders.iter().filter(|it| folder::is_pack(it));
        let around = around.map(|it| it.to_path_buf());
        let near = Vec::from_iter(around.chain(folders.iter().flat_map(|it| named(it))));
        // The name may lead to a folder that hides the installed pack.
        let installed = self.finder.installed.iter().flat_map(|it| named(it));
        let stock = Vec::from_iter([PathBuf::from(&key)].into_iter().chain(installed));
        match &sought.path {
            Some(path) => [vec![path.clone()], near, stock].concat(),
            None if sought.was_named => [stock, near].concat(),
            None => [near, stock].concat(),
        }
    }

    /// A pack with a fault counts too, so that the user hears of the fault and not that it is missing.
    fn identify(&mut self, request: &Path) -> Option<Pack> {
        let read = self.requested(request)?;
        read.ok().or_else(|| Some(Pack::salvage(request)?.pack))
    }

    fn lost(&mut self, missing: &[&Sought], loaded: &InUse, folders: &[&Path]) -> Diagnostic {
        let describe = |it: &&Sought| {
            let other = loaded.get(&it.key()).map(|it| it.0.clone());
            let other = other.or_else(|| Some(self.nearest(it, folders)?.1));
            let other =
                other.map(|it| format!(" (the one {} is {})", it.whereabouts(), it.version()));
            format!("`{}` {}{}", it.name, it.version, other.unwrap_or_default())
        };
        let list = Vec::from_iter(missing.iter().map(describe)).join(", ");
        Diagnostic::error(format!("cannot find what the save needs: {list}")).help(
            "install what is missing, or put it beside the save; to go on under other packs or versions, name them before `--resume`",
        )
    }
}
