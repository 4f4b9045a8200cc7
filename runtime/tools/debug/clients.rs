//! Who is debugging, and the output that waits for each.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::Location;
use crate::tools::words::printed;

/// A client asks for news twice a second. One that is silent for this long has gone.
const ABSENCE: Duration = Duration::from_secs(5);
const MOST_CLIENTS: usize = 16;
const MOST_WAITING: usize = 20_000;

#[derive(Default)]
pub struct Clients(BTreeMap<String, Client>);

pub struct Client {
    last_heard: Instant,
    /// It has a console.
    pub is_editor: bool,
    pub stops_on_failure: bool,
    pub output: Vec<Output>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    pub tone: Tone,
    pub text: String,
    pub at: Option<Location>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    /// What a script printed, or a breakpoint's message.
    Print,
    Note,
    Problem,
}

impl Clients {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_editor(&self) -> bool {
        self.0.values().any(|it| it.is_editor)
    }

    pub fn is_congested(&self) -> bool {
        self.0
            .values()
            .any(|it| it.output.len() > MOST_WAITING / 10)
    }

    /// One that wants to stop when a call fails.
    pub fn catcher(&self) -> Option<&str> {
        let mut all = self.0.iter();
        all.find_map(|(name, it)| it.stops_on_failure.then_some(name.as_str()))
    }

    pub fn join(&mut self, name: &str) -> anyhow::Result<&mut Client> {
        let has_room = self.0.len() < MOST_CLIENTS || self.0.contains_key(name);
        ensure!(has_room, "{MOST_CLIENTS} debuggers are attached already");
        Ok(self.0.entry(name.to_owned()).or_insert_with(|| Client {
            last_heard: Instant::now(),
            is_editor: false,
            stops_on_failure: false,
            output: Vec::new(),
        }))
    }

    /// Notes that it is still there.
    pub fn heard(&mut self, name: &str) -> Option<&mut Client> {
        let client = self.0.get_mut(name)?;
        client.last_heard = Instant::now();
        Some(client)
    }

    /// After a long search, which has kept every client waiting.
    pub fn excuse_all(&mut self) {
        self.0
            .values_mut()
            .for_each(|it| it.last_heard = Instant::now());
    }

    pub fn leave(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn absent(&self) -> Vec<String> {
        let absent = self
            .0
            .iter()
            .filter(|it| it.1.last_heard.elapsed() > ABSENCE);
        absent.map(|it| it.0.clone()).collect()
    }

    pub fn say(&mut self, tone: Tone, text: &str, at: Option<&Location>) {
        for client in self.0.values_mut().filter(|it| it.is_editor) {
            let (tone, text, at) = match client.output.len() {
                ..MOST_WAITING => (tone, text, at.cloned()),
                MOST_WAITING => (
                    Tone::Note,
                    "Output is left out here: it came too fast.",
                    None,
                ),
                _ => continue,
            };
            let text = match tone {
                Tone::Print => printed(text),
                _ => Vec::from_iter(text.lines().map(printed)).join("\n"),
            };
            client.output.push(Output { tone, text, at });
        }
    }
}
