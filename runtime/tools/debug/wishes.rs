//! A breakpoint as a client asks for it, and the reading of its condition, count and message.

use serde::{Deserialize, Serialize};

use crate::core::sandbox::Sandbox;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wish {
    pub line: u32,
    pub condition: Option<String>,
    pub hit_count: Option<String>,
    /// It is written to the console, and nothing stops.
    pub message: Option<String>,
}

/// The id and the line that a breakpoint has got, or why it has none.
pub type Verdict = Result<(u64, u32), String>;

/// A wish, less its line.
#[derive(PartialEq)]
pub struct Terms {
    pub condition: Option<String>,
    pub count: Option<Count>,
    pub message: Option<Vec<Piece>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Is(usize),
    AtLeast(usize),
    AtMost(usize),
    Every(usize),
}

#[derive(PartialEq)]
pub enum Piece {
    Text(String),
    Expression(String),
}

impl Terms {
    pub fn read(wish: &Wish) -> Result<Self, String> {
        // Editors send an empty one where the user has cleared it.
        let [condition, count, message] = [&wish.condition, &wish.hit_count, &wish.message]
            .map(|it| it.as_deref().filter(|it| !it.trim().is_empty()));
        Ok(Self {
            condition: condition.map(expression).transpose()?,
            count: count.map(Count::read).transpose()?,
            message: message.map(pieces).transpose()?,
        })
    }
}

fn expression(text: &str) -> Result<String, String> {
    match Sandbox::check_expression(text) {
        Ok(()) => Ok(text.to_owned()),
        Err(error) => Err(format!("`{text}`: {error}")),
    }
}

impl Count {
    fn read(text: &str) -> Result<Self, String> {
        let digits = text.trim_start_matches(['=', '>', '<', '%', ' ']);
        let sign = text[..text.len() - digits.len()].trim();
        match (sign, digits.trim().parse()) {
            ("" | "=" | "==", Ok(count @ 1..)) => Ok(Self::Is(count)),
            (">=", Ok(count)) => Ok(Self::AtLeast(count)),
            (">", Ok(count)) => Ok(Self::AtLeast(count.saturating_add(1))),
            ("<=", Ok(count)) => Ok(Self::AtMost(count)),
            ("<", Ok(count @ 1..)) => Ok(Self::AtMost(count - 1)),
            ("%", Ok(count @ 1..)) => Ok(Self::Every(count)),
            _ => Err(format!(
                "`{text}` is not a hit count: write `5` for the fifth hit, `>= 5`, `<= 5`, or `% 5` for every fifth"
            )),
        }
    }

    /// Hits count from 1.
    pub fn admits(self, hit: usize) -> bool {
        match self {
            Self::Is(count) => hit == count,
            Self::AtLeast(count) => hit >= count,
            Self::AtMost(count) => hit <= count,
            Self::Every(count) => hit.is_multiple_of(count),
        }
    }
}

/// What is in braces is an expression, which may have braces of its own.
fn pieces(mut rest: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    while let Some((text, open)) = rest.split_once('{') {
        let mut depth = 1;
        let closes = |it| {
            depth += i32::from(it == '{') - i32::from(it == '}');
            depth == 0
        };
        let end = open
            .find(closes)
            .ok_or("a `{` in the message is not closed")?;
        pieces.push(Piece::Text(text.to_owned()));
        pieces.push(Piece::Expression(expression(&open[..end])?));
        rest = &open[end + 1..];
    }
    pieces.push(Piece::Text(rest.to_owned()));
    Ok(pieces)
}
