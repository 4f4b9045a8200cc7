//! Finds all in a snapshot that another program has no place for, and state that it keeps but may
//! not understand.

use std::collections::{BTreeMap, BTreeSet};

use crate::core::dropped::Dropped;
use crate::core::program::{Compiled, Definition, rank_at};
use crate::core::state::snapshot::{
    Origin, StoredAttachment, StoredBelongings, StoredInstance, StoredUnit,
};
use crate::core::state::{Holder, Snapshot};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// Findings, each with its holders.
#[derive(Default)]
pub(super) struct Tally {
    dropped: BTreeMap<(&'static str, String), Finding>,
    /// Warnings of keys that keep their values, though their declarations have changed.
    pub stale: Vec<Diagnostic>,
}

struct Finding {
    name: String,
    what: Diagnostic,
    holders: BTreeSet<Holder>,
}

impl Tally {
    fn note(
        &mut self,
        kind: &'static str,
        name: &str,
        holders: impl IntoIterator<Item = Holder>,
        what: Diagnostic,
    ) {
        let finding = self.dropped.entry((kind, what.message.clone()));
        let finding = finding.or_insert_with(|| Finding {
            name: name.to_owned(),
            what,
            holders: BTreeSet::new(),
        });
        finding.holders.extend(holders);
    }

    /// A bonus that is no longer granted, or a rule that is now off, had state, timers or loans.
    pub fn no_longer_held(&mut self, definition: &Definition, holder: Holder) {
        let name = &definition.name;
        let reason = if definition.is_rule() {
            "enabled"
        } else {
            "granted"
        };
        let what = format!("what `{name}` remembered, awaited or lent: it is no longer {reason}");
        self.note("state", name, [holder], Diagnostic::warning(what));
    }

    /// Packs first, since they explain the rest.
    pub fn into_report(self) -> Vec<Dropped> {
        let report = self.dropped.into_iter();
        let report =
            report.map(|((kind, _), it)| Dropped::new(kind, &it.name, it.holders.len(), it.what));
        let mut report: Vec<_> = report.collect();
        report.sort_by_key(|it| it.kind != "pack");
        report
    }
}

struct Audit<'a> {
    program: &'a Compiled,
    origin: &'a Origin,
    /// The bonuses that are held, or with true set aside.
    present: BTreeMap<(Holder, &'a str), bool>,
    tally: Tally,
}

pub(super) fn find(program: &Compiled, Snapshot { origin, state, .. }: &Snapshot) -> Tally {
    let held = state
        .belongings()
        .map(|(holder, own)| (holder, &own.bonuses));
    let present = (held.chain([(Holder::Match, &state.rules)]))
        .flat_map(|(holder, all)| all.iter().map(move |it| ((holder, &*it.name), it.is_aside)));
    let mut audit = Audit {
        program,
        origin,
        present: present.collect(),
        tally: Tally::default(),
    };
    audit.packs();
    audit.instances(Holder::Match, &state.rules);
    (state.belongings()).for_each(|(holder, own)| audit.belongings(holder, own));
    state.units.iter().for_each(|unit| audit.rank(unit));
    audit.tally
}

impl Audit<'_> {
    fn packs(&mut self) {
        for (name, had) in &self.origin.packs {
            let is_older = |now: &str| {
                let [now, had] = [now, had].map(semver::Version::parse);
                now.is_ok_and(|now| had.is_ok_and(|had| now.cmp_precedence(&had).is_lt()))
            };
            let is_its = |old: &String| old.split('.').next() == Some(name);
            let what = match self.program.packs.get(name).map(|it| it.version()) {
                Some(now) if is_older(now) => Diagnostic::warning(format!(
                    "version {had} of the pack `{name}`: {now} is loaded, which is older"
                ))
                .help(format!("load `{name}` {had} or later")),
                Some(_) => continue,
                // Another pack has taken its place. Whatever that leaves out is named by itself.
                None if self.program.renamed.keys().any(is_its) => continue,
                None => {
                    Diagnostic::warning(format!("the pack `{name}` {had}, which is not loaded"))
                        .help(format!("load `{name}` too, to go on as before"))
                }
            };
            self.tally.note("pack", name, [], what);
        }
    }

    fn belongings(&mut self, holder: Holder, own: &StoredBelongings) {
        let program = self.program;
        self.instances(holder, &own.bonuses);
        own.attachments
            .iter()
            .for_each(|it| self.attachment(holder, it));
        for (name, _) in own.meters.iter().filter(|it| program.meter(&it.0).is_err()) {
            let what = Diagnostic::warning(format!("the meter `{name}`, which is gone"));
            self.tally.note("meter", name, [holder], what);
        }
        if let Some(begun) = &own.casting
            && let Some(index) = program.definition_for_stored(&begun.name, holder.home())
            && let Err(problem) = program.definitions[index].check_target(&begun.target)
        {
            let what = format!("a cast that had been begun: {}", problem.message);
            self.tally
                .note("cast", &begun.name, [holder], Diagnostic::warning(what));
        }
    }

    fn instances(&mut self, holder: Holder, all: &[StoredInstance]) {
        let program = self.program;
        let names = std::collections::BTreeSet::from_iter(all.iter().map(|it| &*it.name));
        for stored in all {
            let name = &*stored.name;
            let Some(index) = program.definition_for_stored(name, holder.home()) else {
                let what = self.gone(name, holder == Holder::Match);
                self.tally.note("definition", name, [holder], what);
                continue;
            };
            let current = &program.definitions[index];
            if current.stored_name(|it| names.contains(it)) != Some(name) {
                let what = format!("the state of `{name}`: `{}` keeps another", current.name);
                let what = Diagnostic::warning(what).at(current.location.clone());
                self.tally.note("state", name, [holder], what);
                continue;
            }
            for (timer, _, value) in &stored.timers {
                match current.timer(timer) {
                    Ok(_) => self.types_in(value, current, holder),
                    Err(_) => {
                        let what = format!("the timer `{timer}` of `{name}`, which is gone");
                        let help =
                            format!("keep `{timer}` among its `timers` while one is pending");
                        let what = Diagnostic::warning(what)
                            .help(help)
                            .at(current.location.clone());
                        self.tally
                            .note("timer", &format!("{name}.{timer}"), [holder], what);
                    }
                }
            }
            if self.origin.version_to_migrate(program, current).is_none() {
                let state = stored.state.to_value();
                self.types_in(&state, current, holder);
                let old_defaults = self.origin.states.get(name).unwrap_or(&Value::Nil);
                self.keys(current, "", [&state, old_defaults, &current.state]);
            }
        }
    }

    fn gone(&self, name: &str, is_rule: bool) -> Diagnostic {
        let kind = if is_rule { "rule" } else { "bonus" };
        let what = format!("the {kind} `{name}`, which is gone, with its state and timers");
        let help = format!("if it was renamed or moved, give its definition `was = \"{name}\"`");
        Diagnostic::warning(what).help(help)
    }

    /// Keys whose stored values the new code will not find, or cannot use.
    fn keys(&mut self, current: &Definition, path: &str, states: [&Value; 3]) {
        let [stored, old, new] = states;
        let (Value::Table(old_keys), Value::Table(new_keys)) = (old, new) else {
            return;
        };
        let added = new_keys.iter().map(|(key, _)| key.to_string());
        let added = added.into_iter().find(|key| old.get(key).is_nil());
        for (key, was) in old_keys.iter() {
            let key = key.to_string();
            let (held, now) = (stored.get(&key), new.get(&key));
            // `false` stands for "none yet", so it goes with any type.
            let typed = |value: &Value| !matches!(value, Value::Nil | Value::Bool(false));
            let reason = match &added {
                Some(added) if now.is_nil() && held != was => {
                    format!(
                        "keeps its value but is no longer declared, and `{path}{added}` starts afresh"
                    )
                }
                _ if [held, was, now].into_iter().all(typed)
                    && now.wording() != was.wording()
                    && now.wording() != held.wording() =>
                {
                    format!(
                        "keeps its old value, {}, though it now starts as {}",
                        held.wording(),
                        now.wording()
                    )
                }
                _ => {
                    self.keys(current, &format!("{path}{key}."), [held, was, now]);
                    continue;
                }
            };
            let what = format!("`{path}{key}` in the state of `{}` {reason}", current.name);
            let help =
                "to convert it, raise the pack's `version` and give the definition a `migrate`";
            let what = Diagnostic::warning(what)
                .help(help)
                .at(current.location.clone());
            if !self.tally.stale.contains(&what) {
                self.tally.stale.push(what);
            }
        }
    }

    fn types_in(&mut self, kept: &Value, current: &Definition, holder: Holder) {
        kept.walk(&mut |value| {
            if let Value::Type(id) = value
                && self.program.types.index(id).is_none()
            {
                let what = format!(
                    "the unit type `{id}`, which is gone and `{}` remembers",
                    current.name
                );
                let what =
                    Diagnostic::warning(what).help("put the type back, or `migrate` the state");
                self.tally.note("state", &current.name, [holder], what);
            }
        });
    }

    /// A rank that no XP stands behind cannot be worked out again.
    fn rank(&mut self, unit: &StoredUnit) {
        let (id, new) = (&unit.type_id, self.program.thresholds_of(&unit.type_id));
        let old = self
            .origin
            .thresholds
            .get(id)
            .map_or(&[][..], Vec::as_slice);
        if old != new && rank_at(old, unit.xp).max(rank_at(new, unit.xp)) < unit.rank {
            let what =
                format!("a rank of `{id}` that was given without XP: its `ranks` have changed");
            self.tally
                .note("rank", id, [unit.id.into()], Diagnostic::warning(what));
        }
    }

    fn attachment(&mut self, unit: Holder, stored: &StoredAttachment) {
        let (program, name) = (self.program, &*stored.name);
        let (kind, thing) = match stored.with {
            Some(_) => ("loan", format!("the loan of `{name}`")),
            None => ("status", format!("the status `{name}`")),
        };
        let mut note = |what: String| {
            self.tally
                .note(kind, name, [unit], Diagnostic::warning(what))
        };
        let lent = stored
            .with
            .as_ref()
            .and_then(|_| program.definition_for_stored(name, unit.home()));
        if let Some((lender, holder)) = stored.owner()
            && !stored.is_innate
            && !lent.is_some_and(|it| program.definitions[it].lasting)
            && (program.definition_for_stored(lender, holder.home()).is_none()
                // A loan that was `lasting` may have outlived it.
                || lent.is_some()
                    && (self.present.get(&(holder, lender))).is_none_or(|aside| *aside && holder != unit))
        {
            return note(format!("{thing}, which ends with `{lender}`"));
        }
        let Some(with) = &stored.with else { return };
        let Some(index) = lent else {
            return note(format!("{thing}, which is gone"));
        };
        for (param, value) in with.iter() {
            if let Err(problem) = program.definitions[index].check_param(&param.to_string(), value)
            {
                note(format!("`{param}` of {thing}: {}", problem.message));
            }
        }
    }
}
