//! A game's words as numbers that can be checked.

use brevet::{
    Command, CommandId, Diagnostic, Entry, EntryKind, EventId, Field, QueryId, StatId, StatusId,
    Vocabulary,
};

use crate::error::Error;

/// An event, a query, a command, a stat or a status. It holds its kind, so 0 is none, and it is the
/// same for every match of one `game.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word(pub u32);

/// What a [`Word`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// The game raises it.
    Event = 1,
    /// A field or a query, which the game answers.
    Query,
    /// The game obeys it.
    Command,
    /// A number of the game's that bonuses change.
    Stat,
    /// A status that the game acts on.
    Status,
}

const KINDS: [WordKind; 5] = [
    WordKind::Event,
    WordKind::Query,
    WordKind::Command,
    WordKind::Stat,
    WordKind::Status,
];
const INDEX_BITS: u32 = 24;

impl WordKind {
    fn word(self, index: usize) -> Word {
        Word((self as u32) << INDEX_BITS | index as u32)
    }

    #[cold]
    fn refuse(self, Word(word): Word) -> Error {
        let kind = self.name();
        Error::usage(format!(
            "the word {word:#x} is no {kind} of this game: look the {kind} up by its name"
        ))
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The words of one kind, each with the library's id.
#[derive(Debug)]
struct OfKind<Id> {
    kind: WordKind,
    ids: Vec<Id>,
    entries: Vec<Entry>,
}

impl<Id: Copy> OfKind<Id> {
    fn new(kind: WordKind, offered: impl IntoIterator<Item = (Id, Entry)>) -> Self {
        let (ids, entries) = offered.into_iter().unzip();
        Self { kind, ids, entries }
    }

    #[inline]
    fn get(&self, word: Word) -> Result<(Id, &Entry), Error> {
        let index = word.0.wrapping_sub(self.kind.word(0).0) as usize;
        let found = self.ids.get(index).copied().zip(self.entries.get(index));
        found.ok_or_else(|| self.kind.refuse(word))
    }
}

/// All that a game offers.
#[derive(Debug)]
pub struct Words {
    events: OfKind<EventId>,
    queries: OfKind<QueryId>,
    commands: OfKind<CommandId>,
    stats: OfKind<StatId>,
    statuses: OfKind<StatusId>,
}

fn offered<Id>(
    words: &Vocabulary,
    kinds: &[EntryKind],
    id_of: fn(&Vocabulary, &str) -> Option<Id>,
) -> Vec<(Id, Entry)> {
    let entries = words.entries().filter(|it| kinds.contains(&it.kind));
    Vec::from_iter(entries.filter_map(|it| Some((id_of(words, &it.name)?, it.clone()))))
}

impl Words {
    pub(crate) fn new(words: &Vocabulary) -> Self {
        use EntryKind::{Command, Event, Field, Query, Stat, Status};

        let events = offered(words, &[Event], Vocabulary::offered_event);
        let stats = offered(words, &[Stat], Vocabulary::offered_stat);
        let statuses = offered(words, &[Status], Vocabulary::offered_status);
        // The runtime hands these two back, so their ids must lead straight to their words.
        let mut queries = offered(words, &[Field, Query], Vocabulary::offered_query);
        let mut commands = offered(words, &[Command], Vocabulary::offered_command);
        queries.sort_by_key(|it| it.0.index());
        commands.sort_by_key(|it| it.0.index());
        Self {
            events: OfKind::new(WordKind::Event, events),
            queries: OfKind::new(WordKind::Query, queries),
            commands: OfKind::new(WordKind::Command, commands),
            stats: OfKind::new(WordKind::Stat, stats),
            statuses: OfKind::new(WordKind::Status, statuses),
        }
    }

    /// The declarations of all words of a kind.
    pub fn entries(&self, kind: WordKind) -> &[Entry] {
        match kind {
            WordKind::Event => &self.events.entries,
            WordKind::Query => &self.queries.entries,
            WordKind::Command => &self.commands.entries,
            WordKind::Stat => &self.stats.entries,
            WordKind::Status => &self.statuses.entries,
        }
    }

    /// The word of this name.
    pub fn find(&self, kind: WordKind, name: &str) -> Result<Word, Error> {
        let names = || self.entries(kind).iter().map(|it| &it.name);
        let index = names().position(|it| it == name).ok_or_else(|| {
            let has_it = |it: &&WordKind| self.entries(**it).iter().any(|it| it.name == name);
            if let Some(other) = KINDS.iter().find(has_it) {
                let (other, kind) = (other.name(), kind.name());
                return Error::usage(format!(
                    "`{name}` is no {kind}: look it up as this game's {other}"
                ));
            }
            let unknown = Diagnostic::unknown(&kind.name(), name, names());
            Error::usage(format!(
                "{unknown}: a game has only the words that its game.toml `uses` or declares"
            ))
        })?;
        Ok(kind.word(index))
    }

    /// The declaration of a word.
    pub fn entry(&self, word: Word) -> Option<&Entry> {
        let kind = KINDS
            .into_iter()
            .find(|it| *it as u32 == word.0 >> INDEX_BITS)?;
        self.entries(kind).get((word.0 - kind.word(0).0) as usize)
    }

    /// The word of a command that a match has given.
    #[inline]
    pub fn of_command(id: CommandId) -> Word {
        WordKind::Command.word(id.index())
    }

    /// The declarations of a command's `args`, after its unit or house.
    pub fn arguments(&self, command: &Command) -> impl Iterator<Item = &Field> {
        self.commands.entries[command.id.index()].host_args()
    }

    #[inline]
    pub(crate) fn of_query(&self, id: QueryId) -> (Word, &Entry) {
        let index = id.index();
        (WordKind::Query.word(index), &self.queries.entries[index])
    }

    pub(crate) fn of_stat(&self, id: StatId) -> Option<Word> {
        let index = self.stats.ids.iter().position(|it| *it == id)?;
        Some(WordKind::Stat.word(index))
    }

    #[inline]
    pub(crate) fn event(&self, word: Word) -> Result<(EventId, &Entry), Error> {
        self.events.get(word)
    }

    #[inline]
    pub(crate) fn stat(&self, word: Word) -> Result<StatId, Error> {
        Ok(self.stats.get(word)?.0)
    }

    #[inline]
    pub(crate) fn status(&self, word: Word) -> Result<StatusId, Error> {
        Ok(self.statuses.get(word)?.0)
    }
}
