//! Text files as people save them.
//!
//! Byte order marks, UTF-16 and every kind of line end come out as one and the same string. A byte
//! that is not UTF-8 is taken as Windows-1252, with a warning unless it is in a comment.

use std::path::Path;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::files::MAX_BYTES;
use super::folder;
use crate::packs::error::{Diagnostic, Error, Location};

const SAVE_AS_UTF8: &str = "save the file as UTF-8";

/// A decoded file, in which any number of lines can be looked up cheaply.
pub(super) struct Text {
    pub whole: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Text {
    pub fn new(whole: String) -> Self {
        let line_starts = OnceLock::new();
        Self { whole, line_starts }
    }

    /// The line of this number, counting from 1.
    pub fn line(&self, number: u32) -> Option<String> {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.whole));
        let start = starts.get((number as usize).checked_sub(1)?)?;
        Some(first_line(&self.whole[*start..]))
    }
}

pub(super) fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.match_indices('\n').map(|(at, _)| at + 1);
    [0].into_iter().chain(ends).collect()
}

/// Reads a file by itself. `name` stands for it in errors.
pub(crate) fn read(path: &Path, name: &str) -> Result<String, Error> {
    let bytes = folder::read_up_to(path, MAX_BYTES + 1)?;
    if bytes.len() as u64 > MAX_BYTES {
        let error = Diagnostic::error(format!("this file is over {} MiB", MAX_BYTES >> 20));
        return Err(error.at(Location::new("", name, None)).into());
    }
    Ok(decode(&bytes, "", name, &mut Vec::new())?)
}

pub(super) fn decode(
    bytes: &[u8],
    pack: &str,
    file: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Diagnostic> {
    let refuse = |why: &str| {
        Diagnostic::error(why)
            .at(Location::new(pack, file, None))
            .help(SAVE_AS_UTF8)
    };
    let mut strays = Vec::new();
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, UTF_16BE),
        _ => Some(utf8(bytes, &mut strays)),
    };
    let text = text.ok_or_else(|| refuse("this file is UTF-16 that is damaged or cut short"))?;
    // Old DOS editors end a file with Ctrl-Z.
    let clean = line_feeds(
        text.trim_start_matches('\u{feff}')
            .trim_end_matches('\u{1a}'),
    );
    if let Some(at) = clean.find('\0') {
        let place = Location::new(pack, file, line_at(&clean, at));
        return Err(
            refuse("this file holds a NUL byte, so it is not text in UTF-8 or UTF-16").at(place),
        );
    }
    if let Some(at) = outside_comments(&text, &strays, file.ends_with(".lua")) {
        let before = line_feeds(&text[..at]);
        let warning = Diagnostic::warning("this line is not UTF-8, and is read as Windows-1252");
        let place = Location::new(pack, file, line_at(&before, before.len()));
        warnings.push(warning.at(place).help(SAVE_AS_UTF8));
    }
    Ok(clean)
}

/// As much of the first line as a message could show.
pub(super) fn first_line(text: &str) -> String {
    const QUOTED: usize = 500;
    text.chars()
        .take_while(|it| *it != '\n')
        .take(QUOTED)
        .collect()
}

/// The line of this number, counting from 1.
pub(crate) fn line(text: &str, number: u32) -> Option<String> {
    text.split('\n')
        .nth((number as usize).checked_sub(1)?)
        .map(first_line)
}

fn line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn line_at(text: &str, offset: usize) -> u32 {
    text[..offset].matches('\n').count() as u32 + 1
}

fn utf16(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(Into::into)
}

/// Notes in `strays` the offset of each run of bytes that were not UTF-8.
fn utf8(bytes: &[u8], strays: &mut Vec<usize>) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            strays.push(text.len());
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        }
    }
    text
}

/// The first of the sorted `offsets` that is in code or in a string.
fn outside_comments(text: &str, offsets: &[usize], is_lua: bool) -> Option<usize> {
    let mut at = 0;
    for &offset in offsets {
        while at <= offset {
            let (length, is_comment) = next_token(&text[at..], is_lua);
            at += length;
            if at > offset && !is_comment {
                return Some(offset);
            }
        }
    }
    None
}

/// The length of the comment, one-line string or lone character that `rest` starts with.
fn next_token(rest: &str, is_lua: bool) -> (usize, bool) {
    let line_end = || rest.find(['\n', '\r']).unwrap_or(rest.len());
    if let Some(comment) = rest.strip_prefix(if is_lua { "--" } else { "#" }) {
        let block = comment
            .strip_prefix('[')
            .filter(|_| is_lua)
            .and_then(|open| {
                let level = open.len() - open.trim_start_matches('=').len();
                let close = format!("]{}]", &open[..level]);
                let end = || rest.find(&close).unwrap_or(rest.len());
                open[level..].starts_with('[').then(end)
            });
        return (block.unwrap_or_else(line_end), true);
    }
    let length = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => rest[1..]
            .find([quote, '\n', '\r'])
            .map_or(rest.len(), |end| end + 2),
        other => other.map_or(1, char::len_utf8),
    };
    (length, false)
}

/// `text` on one line, with its control characters spelt out.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        let turns_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || turns_text {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}
