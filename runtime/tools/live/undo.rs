//! Taking back the guilty part of an edit, and keeping all the rest.

use super::Live;
use super::chronicle::News;
use super::edit::Unset;
use super::edition::Edition;
use super::notes::{Kind, Note};
use super::trial::{Inquiry, Part, Suspect, TRIAL_SECONDS, without};

impl Live {
    /// Undoes what is to blame for a failure, if an edit is.
    pub fn judge(&mut self, news: &News) -> Option<Note> {
        let tick = self.course.tick();
        self.trials.retain(|trial| tick <= trial.last_tick());
        let (guilty, bonus, failure) = news.failures.iter().find_map(|(bonus, failure)| {
            let inquiry = Inquiry {
                trials: &self.trials,
                timeline: &self.course.timeline,
                bonus,
                failure,
            };
            Some((inquiry.guilty()?, bonus, failure))
        })?;
        let mut lines = vec![format!(
            "`{bonus}` failed at tick {tick}, within {TRIAL_SECONDS} seconds of the change."
        )];
        lines.extend(guilty.iter().map(|it| self.charge(it)));
        lines.extend(self.take_back(&guilty)?);
        let mut last = format!("The battle is back at tick {}.", self.course.tick());
        if guilty.iter().any(|(_, part)| matches!(part, Part::File(_))) {
            last += " Your files are untouched: the next edit or restart loads them again.";
            self.lag = Some("Neither side has the edit that failed in play and was undone.".into());
        }
        lines.push(last);
        let title = "Edit undone: it failed in play";
        Some(Note::new(Kind::Undone, title, vec![failure.clone()]).lines(lines))
    }

    fn charge(&self, (trial, part): &Suspect) -> String {
        let edited = &self.trials[*trial].edited;
        match part {
            Part::Value(key) => match edited.value(key) {
                Some(value) => format!("Undone: setting `{key}` to {value}."),
                None => format!("Undone: giving `{key}` its own value again."),
            },
            Part::File(file) => {
                let since = self.latest().packs.changes(&edited.packs);
                match since.iter().any(|it| it.file() == file) {
                    true => format!("Undone: an edit of {file}, and that file's later edits."),
                    false => format!("Undone: the edit of {file}."),
                }
            }
        }
    }

    /// Goes back to the first guilty edit, and makes it and the later ones again without these
    /// parts. Says what that has kept.
    fn take_back(&mut self, guilty: &[Suspect]) -> Option<Vec<String>> {
        let first = guilty.first()?.0;
        let cleared = (first..self.trials.len()).map(|place| {
            let made = guilty.iter().filter(|(trial, _)| *trial <= place);
            without(&self.trials[place].edited, &self.trials, made)
        });
        let cleared: Vec<_> = cleared.collect();
        let trial = self.trials.drain(first..).next()?;
        self.course.undo(trial.before).ok()?;
        self.editions = trial.editions;
        self.version += 1;
        self.catch_up().ok();

        let old = self.editions.latest.clone();
        // One that cannot stand alone is part of the next, so only the last one's outcome counts.
        let mut outcome = Ok(Vec::new());
        for edition in cleared {
            outcome = self.make_again(edition);
        }
        self.course.timeline.apply_due();
        let kept = self.latest().changes(&old);
        let mut lines =
            Vec::from_iter((!kept.is_empty()).then(|| format!("Kept: {}.", kept.join(", "))));
        match outcome {
            Ok(unset) => lines.extend(unset.iter().map(Unset::line)),
            Err(error) => lines.push(format!("The later changes do not fit there: {error}")),
        }
        Some(lines)
    }

    /// Gives the values that no longer fit.
    fn make_again(&mut self, mut edition: Edition) -> anyhow::Result<Vec<Unset>> {
        let (rules, unset) = edition.compile_forgivingly()?;
        if !edition.changes(self.latest()).is_empty() {
            self.adopt(edition, rules)?;
        }
        Ok(unset)
    }
}
