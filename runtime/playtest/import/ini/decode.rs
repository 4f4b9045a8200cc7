//! Bytes to text. The games read bytes, so a file is in whatever encoding its author's editor used.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Enough text to tell an encoding by, and to tell text from anything else.
const SAMPLE_BYTES: usize = 16 << 10;

/// The text with LF line ends, and its encoding's name; `None` if it is not text.
pub fn decode(bytes: &[u8]) -> Option<(String, &'static str)> {
    let (text, encoding) = match utf16(bytes) {
        Some(encoding) => (encoding.decode(bytes).0.into_owned(), encoding),
        None => decode_lines(bytes),
    };
    // DOS tools end a file with Ctrl-Z, and archive tools pad it with zeros.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    is_text(text).then(|| (unify_line_ends(text), encoding.name()))
}

fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return (encoding != UTF_8).then_some(encoding);
    }
    let pairs = || bytes.chunks_exact(2).take(SAMPLE_BYTES);
    let mostly_ascii_at = |low: usize| {
        let ascii = pairs().filter(|pair| pair[low] != 0 && pair[1 - low] == 0);
        ascii.count() * 2 > pairs().count()
    };
    [UTF_16LE, UTF_16BE]
        .into_iter()
        .zip(0..)
        .find_map(|(encoding, low)| mostly_ascii_at(low).then_some(encoding))
}

/// Decodes line by line, because files pasted together mix UTF-8 with an older code page.
fn decode_lines(bytes: &[u8]) -> (String, &'static Encoding) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.to_owned(), UTF_8);
    }
    let lines = || bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let sample: Vec<u8> = lines()
        .filter(|line| str::from_utf8(line).is_err())
        .flatten()
        .copied()
        .take(SAMPLE_BYTES)
        .collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let encoding = detector.guess(None, Utf8Detection::Deny);
    let text = lines().map(|line| match str::from_utf8(line) {
        Ok(line) => line.into(),
        Err(_) => encoding.decode_without_bom_handling(line).0,
    });
    (text.collect(), encoding)
}

/// Text may hold a stray control character; pictures and archives are full of them.
fn is_text(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let controls = sample
        .iter()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    controls.count() <= 2 + sample.len() / 50
}

/// CR CR LF is what a second conversion to Windows line ends leaves.
fn unify_line_ends(text: &str) -> String {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    text.replace('\r', "\n")
}
