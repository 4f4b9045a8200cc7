//! Which packs an install puts in the store, each checked as it will be once they all are there.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::bail;

use crate::packs::bundled;
use crate::packs::error::ErrorKind;
use crate::tools::battle::Tools;
use crate::tools::commands::check;
use crate::tools::library::{shipping, store::Store};
use crate::{Diagnostic, Error, Finder, Pack, Packs};

pub struct Plan {
    /// Those that were named come last.
    pub arrivals: Vec<Arrival>,
    /// Installed packs that stay, though a bundle has an older copy.
    pub kept: Vec<Pack>,
}

pub struct Arrival {
    /// As it will be stored.
    pub pack: Pack,
    pub replaces: Option<Pack>,
    /// The pack that it came with, unless it was named itself.
    pub brought_by: Option<String>,
}

struct Planner<'a> {
    tools: &'a Arc<Tools>,
    store: &'a Store,
    /// Finds what is installed now, and what is built in.
    stock: Finder,
    force: bool,
    /// By key.
    arrivals: BTreeMap<String, Arrival>,
    /// By key: each installed pack that stays, and the older copy that it is to stand in for.
    kept: BTreeMap<String, (Pack, Pack)>,
}

impl Plan {
    /// `named` are as they were read, so that what lies beside them can be found.
    pub fn new(
        tools: &Arc<Tools>,
        store: &Store,
        named: &[Pack],
        force: bool,
    ) -> anyhow::Result<Self> {
        let mut planner = Planner {
            tools,
            store,
            stock: tools.library().finder()?,
            force,
            arrivals: BTreeMap::new(),
            kept: BTreeMap::new(),
        };
        let named = each_once(named)?;
        named.iter().try_for_each(|it| planner.add_named(it))?;
        planner.add_bundled(&named)?;
        named.iter().try_for_each(|it| planner.add_neighbours(it))?;
        planner.check_arrivals(&named)?;
        planner.check_bystanders()?;
        let mut arrivals = Vec::from_iter(planner.arrivals.into_values());
        arrivals.sort_by_key(|it| it.brought_by.is_none());
        let kept = planner.kept.into_values().map(|it| it.0).collect();
        Ok(Self { arrivals, kept })
    }
}

/// In the order of their names, so that that of the command line never matters.
fn each_once(named: &[Pack]) -> anyhow::Result<Vec<&Pack>> {
    let mut packs = Vec::from_iter(named);
    packs.sort_by_key(|it| (it.key(), it.path()));
    packs.dedup_by_key(|it| it.path());
    let mut pairs = packs.iter().zip(packs.iter().skip(1));
    if let Some((one, other)) =
        pairs.find(|(one, other)| one.key() == other.key() && !one.plays_like(other))
    {
        let message = format!(
            "two different packs are named `{}`: {one:?} and {other:?}",
            one.name()
        );
        bail!(Diagnostic::error(message).help("name only the one that you want"));
    }
    Ok(packs)
}

impl Planner<'_> {
    fn installed(&self, pack: &Pack) -> Option<Pack> {
        Pack::read(self.store.path(pack.name())).ok()
    }

    /// From memory a pack sees what it will see once installed, and not the folders beside it now.
    fn add(&mut self, pack: &Pack, brought_by: Option<&Pack>) -> anyhow::Result<()> {
        let mut files = shipping::portable(pack)?;
        self.tools.mark(&mut files);
        let arrival = Arrival {
            pack: Pack::from_files(&files)?,
            replaces: self.installed(pack),
            brought_by: brought_by.map(|it| it.name().to_owned()),
        };
        self.arrivals.insert(pack.key(), arrival);
        Ok(())
    }

    /// Loads `root` as if the arrivals were installed.
    fn resolve(&self, root: &Pack) -> Result<Packs, Error> {
        let others = self.arrivals.iter().filter(|it| *it.0 != root.key());
        self.stock.resolve_among(root, others.map(|it| &it.1.pack))
    }

    fn add_named(&mut self, pack: &Pack) -> anyhow::Result<()> {
        if let Some(old) = self
            .installed(pack)
            .filter(|it| !self.force && it.is_newer_than(pack))
        {
            bail!(newer(&old, pack));
        }
        self.add(pack, None)
    }

    /// As in a load, a pack that is named goes before a bundled one, and of those the better.
    fn add_bundled(&mut self, named: &[&Pack]) -> anyhow::Result<()> {
        let mut best = BTreeMap::<String, (&Pack, &Pack)>::new();
        let is_better = |copy, other| bundled::is_better(copy, other, named.iter().copied());
        for &bundle in named {
            for pack in
                (bundle.bundled().iter()).filter(|it| !self.arrivals.contains_key(&it.key()))
            {
                match best.get(&pack.key()) {
                    Some((other, _)) if is_better(other, pack) || other.plays_like(pack) => {}
                    Some((other, its)) if !is_better(pack, other) => {
                        let (name, version, first, second) =
                            (pack.name(), pack.version(), its.name(), bundle.name());
                        let message = format!(
                            "`{first}` and `{second}` bundle different packs as `{name}` {version}"
                        );
                        bail!(
                            Diagnostic::error(message)
                                .help("install one of them, and run the other from its zip")
                        );
                    }
                    _ => drop(best.insert(pack.key(), (pack, bundle))),
                }
            }
        }
        for (key, (pack, bundle)) in best {
            match self.installed(pack) {
                Some(old) if !self.force && old.is_newer_than(pack) => {
                    self.kept.insert(key, (old, pack.clone()));
                }
                Some(old) if !self.force && !pack.is_newer_than(&old) => {
                    self.check_twin(&old, pack, named)?;
                    self.add(pack, Some(bundle))?;
                }
                _ => self.add(pack, Some(bundle))?,
            }
        }
        Ok(())
    }

    /// A bundle's own edit of a pack, under the same version, may not change the packs that use the installed one.
    fn check_twin(&self, old: &Pack, new: &Pack, named: &[&Pack]) -> anyhow::Result<()> {
        if old.plays_like(new) {
            return Ok(());
        }
        let is_replaced =
            |key: &str| bundled::unfolded(named.iter().copied()).any(|it| it.key() == key);
        let uses_it = |key: &str| {
            (self.stock.load(&[self.store.path(key)])).is_ok_and(|it| it.get(old.name()).is_some())
        };
        let mut installed = self.store.packs()?.into_iter().map(|it| it.0);
        if let Some(user) = installed.find(|it| !is_replaced(it) && uses_it(it)) {
            let (name, version) = (old.name(), old.version());
            let message = format!(
                "the bundled {name} {version} differs from the installed one, which `{user}` uses"
            );
            bail!(
                Diagnostic::error(message)
                    .help("run the bundle from its zip, or pass `--force` to replace it")
            );
        }
        Ok(())
    }

    /// Adds what a zip lacks and has beside it, unless a pack of that name is installed or built
    /// in. The folders beside a folder are their author's work in progress.
    fn add_neighbours(&mut self, named: &Pack) -> anyhow::Result<()> {
        if named.folder().is_some() || self.resolve(&self.arrivals[&named.key()].pack).is_ok() {
            return Ok(());
        }
        // If that fails too, the check says why.
        for other in self.resolve(named).iter().flat_map(Packs::iter) {
            let is_known = self.arrivals.contains_key(&other.key())
                || self.store.path(other.name()).exists()
                || self.tools.library().is_built_in(other.name())?;
            if !is_known {
                self.add(other, Some(named))?;
            }
        }
        Ok(())
    }

    fn check_arrivals(&self, named: &[&Pack]) -> Result<(), Error> {
        let mut errors = Vec::new();
        for Arrival { pack, .. } in self.arrivals.values() {
            // What a zip lacks even with its neighbours is the deeper cause.
            let zip = (named.iter()).find(|it| it.key() == pack.key() && it.folder().is_none());
            let deeper = |error| zip.and_then(|it| self.resolve(it).err()).unwrap_or(error);
            match self.resolve(pack).map_err(deeper) {
                Ok(packs) => errors.extend(check::errors(self.tools, &packs)),
                Err(Error::Pack(problems)) => errors.extend(self.explain(problems, named)),
                Err(error) => return Err(error),
            }
        }
        match errors.is_empty() {
            true => Ok(()),
            false => Err(Error::Pack(check::tidy(errors))),
        }
    }

    /// Where a dependency is lacking and one that fits is at hand, says how to install that one.
    fn explain(&self, mut problems: Vec<Diagnostic>, named: &[&Pack]) -> Vec<Diagnostic> {
        let here = Vec::from_iter(named.iter().filter_map(|it| self.resolve(it).ok()));
        for problem in &mut problems {
            let is_lacking = problem.detail.kind == ErrorKind::Dependency;
            let Some(name) = problem.detail.path.first().filter(|_| is_lacking) else {
                continue;
            };
            let (key, command) = (name.to_lowercase(), &self.tools.command);
            let at_hand = here.iter().find_map(|it| it.get(name)?.path());
            let help = match (self.arrivals.get(&key), self.kept.get(&key), at_hand) {
                (Some(_), ..) => format!(
                    "only one `{name}` can be installed, and the one among these files does not fit"
                ),
                (_, Some((_, older)), _) => format!(
                    "a newer `{name}` is installed; pass `--force` to replace it with the bundled {}, or run the bundle from its zip",
                    older.version()
                ),
                (.., Some(path)) => {
                    format!("install it first: {command} install \"{}\"", path.display())
                }
                _ => continue,
            };
            problem.help = Some(help);
        }
        problems
    }

    /// An install may not break a pack that the user has.
    fn check_bystanders(&self) -> anyhow::Result<()> {
        if self.force {
            return Ok(());
        }
        let loads = |packs: Result<Packs, Error>| check::load(self.tools, &packs?);
        for (key, path) in self.store.packs()? {
            if let Ok(pack) = Pack::read(path)
                && !self.arrivals.contains_key(&key)
                && let Err(error) = loads(self.resolve(&pack))
                && loads(self.stock.resolve_among(&pack, [])).is_ok()
            {
                let (name, why) = (pack.name(), check::first_error(error).unwrap_or_default());
                let message = format!("the installed pack `{name}` would no longer load: {why}");
                let help = format!(
                    "name a newer `{name}` in the same command, run the new pack from its zip, or pass `--force`"
                );
                bail!(Diagnostic::error(message).help(help));
            }
        }
        Ok(())
    }
}

fn newer(old: &Pack, new: &Pack) -> Diagnostic {
    let (name, old, new) = (new.name(), old.version(), new.version());
    let message = format!("{name} {old} is installed, which is newer than {new}");
    Diagnostic::error(message).help("pass `--force` to replace it")
}
