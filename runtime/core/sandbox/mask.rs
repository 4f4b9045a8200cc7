//! A copy of a script with the same offsets, and nothing in it that only Luau's own lexer can read.
//!
//! The parser that gives us a syntax tree differs from Luau's over escapes, white space and
//! attributes. None of those shape the tree, so they are painted over. The script has already
//! passed Luau's parser.

use std::ops::Range;

/// Comments, attributes and white space become spaces, and the text of strings becomes `x`s.
/// Also gives where the attributes are.
pub(super) fn mask(source: &str) -> (String, Vec<Range<usize>>) {
    let mut attributes = Vec::new();
    let bytes = source.as_bytes();
    let mut masked = bytes.to_vec();
    // For each open brace: whether it began an expression inside a backquoted string.
    let (mut at, mut braces) = (0, Vec::new());
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let length = match byte {
            b'-' | b'@' if byte == b'@' || rest.starts_with(b"--") => {
                let length = if byte == b'@' {
                    attribute(rest)
                } else {
                    comment(rest)
                };
                attributes.extend((byte == b'@').then_some(at..at + length));
                masked[at..at + length].fill(b' ');
                length
            }
            b'[' if let Some(length) = long_bracket(rest) => {
                masked[at..at + length].fill(b'x');
                (masked[at], masked[at + length - 1]) = (b'"', b'"');
                length
            }
            b'}' if braces.pop() != Some(true) => 1,
            b'"' | b'\'' | b'`' | b'}' => {
                let length = quoted(rest);
                masked[at + 1..at + length - 1].fill(b'x');
                braces.extend((rest[length - 1] == b'{').then_some(true));
                length
            }
            _ => {
                braces.extend((byte == b'{').then_some(false));
                if byte.is_ascii_control() {
                    masked[at] = b' ';
                }
                1
            }
        };
        at += length;
    }
    (String::from_utf8_lossy(&masked).into_owned(), attributes)
}

/// The length of a string, or of a piece of a backquoted one, with what opens and closes it.
fn quoted(text: &[u8]) -> usize {
    let ends: &[u8] = if matches!(text[0], b'`' | b'}') {
        b"`{"
    } else {
        &text[..1]
    };
    let mut at = 1;
    while at + 1 < text.len() && !ends.contains(&text[at]) {
        at += match text[at..] {
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    (at + 1).min(text.len())
}

/// The length of `[[...]]` or `[=[...]=]`, if the text begins with one.
fn long_bracket(text: &[u8]) -> Option<usize> {
    let level = text
        .strip_prefix(b"[")?
        .iter()
        .take_while(|it| **it == b'=')
        .count();
    let inside = text[1 + level..].strip_prefix(b"[")?;
    let close = [&b"]"[..], &text[1..=level], b"]"].concat();
    let length = inside.windows(close.len()).position(|it| it == close)?;
    Some(length + 2 * close.len())
}

fn comment(text: &[u8]) -> usize {
    let line = || text.iter().take_while(|it| !b"\r\n".contains(it)).count();
    long_bracket(&text[2..]).map_or_else(line, |length| 2 + length)
}

/// The length of `@name` or `@[...]`.
fn attribute(text: &[u8]) -> usize {
    if !text.starts_with(b"@[") {
        let in_name = |it: &&u8| it.is_ascii_alphanumeric() || **it == b'_';
        return 1 + text[1..].iter().take_while(in_name).count();
    }
    let mut at = 2;
    while at + 1 < text.len() && text[at] != b']' {
        at += match text[at..] {
            [b'"' | b'\'', ..] => quoted(&text[at..]),
            [b'-', b'-', ..] => comment(&text[at..]),
            _ => long_bracket(&text[at..]).unwrap_or(1),
        };
    }
    (at + 1).min(text.len())
}
