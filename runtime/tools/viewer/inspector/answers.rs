//! What an inspector answers to the page.

use anyhow::{bail, ensure};
use serde_json::{Value as Json, json};

use super::Inspector;
use super::holding::Running;
use crate::tools::game::Host;
use crate::tools::live::edit;
use crate::tools::viewer::api::{self, Call};
use crate::tools::viewer::inspection;
use crate::tools::viewer::picture::{self, BattleFrame, Frame};
use crate::tools::views::Views;

impl Inspector {
    pub(super) fn answer(&mut self, game: &mut dyn Host, call: Call) -> anyhow::Result<Vec<u8>> {
        let answer = match api::look(game, &self.chronicle, &[], call)? {
            Ok(answer) => answer,
            Err(Call::Debug(question)) => {
                let mut past = Running(game.runtime().program().packs());
                self.desk().debugger.answer(question, &mut past)?
            }
            Err(Call::Handlers(subject)) => {
                let (tick, clue) = self.chronicle.journal.clue(&subject)?;
                self.desk()
                    .recorder
                    .get_or_insert_default()
                    .handlers(tick, &clue)
            }
            Err(Call::Frame { revision, after }) => {
                return Ok(serde_json::to_vec(&self.frame(game, revision, after))?);
            }
            Err(Call::Notes {}) => json!(self.notes.all()),
            Err(Call::Profile {}) => {
                inspection::profile(game, game.runtime().snapshot().checksum())
            }
            Err(Call::Eval { source, unit }) => {
                self.check_writable()?;
                let results = game.eval(&source, unit);
                self.revision += 1;
                let printed = self.gather(game);
                json!({ "value": api::results(game.runtime(), &results?), "printed": printed })
            }
            Err(Call::Set { key, value }) => {
                self.check_writable()?;
                let running = game.runtime().program().share();
                let mut options = running.options().clone();
                edit::set(&mut options, &key, value.as_deref());
                game.reload(running.packs(), &options)?;
                game.obey();
                self.gather(game);
                Json::Null
            }
            Err(_) => bail!("the game runs by itself, so the page cannot do that"),
        };
        Ok(serde_json::to_vec(&answer)?)
    }

    fn check_writable(&self) -> anyhow::Result<()> {
        ensure!(
            !self.how.read_only,
            "the game has made its inspector read-only"
        );
        Ok(())
    }

    fn frame<'a>(
        &'a self,
        game: &'a dyn Host,
        revision: Option<u64>,
        after: Option<u64>,
    ) -> Frame<'a> {
        let setup = || {
            let own = json!({
                "read_only": self.how.read_only,
                "battle": self.battles,
                "version": self.setup.1,
            });
            picture::setup(game, game.runtime().program().packs(), own)
        };
        Frame {
            revision: self.revision,
            last_note: self.notes.last_id(),
            paused: false,
            stopped: false,
            speed: 1.0,
            broken: &[],
            setup: (revision < Some(self.setup.1)).then(setup),
            battle: Some(BattleFrame::new(game, &self.chronicle, after)),
        }
    }
}
