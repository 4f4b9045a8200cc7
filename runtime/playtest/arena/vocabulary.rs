//! The whole vocabulary: the words, with the queries that the world answers and the commands.

use brevet::{Error, Vocabulary};

use super::queries::answer_names;
use super::words::{VERBS, WELL_FORMED, bind};

/// Everything that the arena offers to scripts.
pub fn vocabulary() -> Vocabulary {
    build().expect(WELL_FORMED)
}

fn build() -> Result<Vocabulary, Error> {
    let (mut vocabulary, _) = bind()?;
    for (index, name) in answer_names().enumerate() {
        assert_eq!(vocabulary.query(name)?.index(), index);
    }
    for (index, (_, name)) in VERBS.iter().enumerate() {
        assert_eq!(vocabulary.command(name)?.index(), index);
    }
    Ok(vocabulary)
}
