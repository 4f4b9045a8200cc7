//! The games' numbers. Like C's, they stop at the first character that does not fit.
//! Each function gives the value, and whether that was all of the text.

/// Decimal, or hexadecimal as `$1F` or `1Fh`.
pub fn whole(text: &str) -> (i64, bool) {
    let hex = text.strip_prefix('$').or(text.strip_suffix(['h', 'H']));
    if let Some(value) = hex.and_then(|digits| i64::from_str_radix(digits, 16).ok()) {
        return (value, true);
    }
    let end = digits_from(text, sign(text));
    if end == sign(text) {
        return (0, false);
    }
    let too_long = if text.starts_with('-') {
        i64::MIN
    } else {
        i64::MAX
    };
    // `300.0` loses nothing.
    let rest = text[end..].trim_end_matches('0');
    (
        text[..end].parse().unwrap_or(too_long),
        matches!(rest, "" | "."),
    )
}

/// A decimal fraction, or a percentage of 1.
pub fn fraction(text: &str) -> (f64, bool) {
    let mut end = digits_from(text, sign(text));
    if text[end..].starts_with('.') {
        end = digits_from(text, end + 1);
    }
    if text[end..].starts_with(['e', 'E']) {
        let start = end + 1 + sign(&text[end + 1..]);
        end = Some(digits_from(text, start))
            .filter(|&it| it > start)
            .unwrap_or(end);
    }
    let Ok(value) = text[..end].parse::<f64>() else {
        return (0.0, false);
    };
    let rest = text[end..].trim_start();
    let value = if rest.contains('%') {
        value / 100.0
    } else {
        value
    };
    (value, matches!(rest, "" | "%"))
}

fn sign(text: &str) -> usize {
    usize::from(text.starts_with(['+', '-']))
}

fn digits_from(text: &str, start: usize) -> usize {
    start + text[start..].bytes().take_while(u8::is_ascii_digit).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_stop_at_the_first_non_digit() {
        for (text, value) in [
            ("-50", -50),
            ("+7", 7),
            ("$1F", 31),
            ("1Fh", 31),
            ("30.00", 30),
        ] {
            assert_eq!(whole(text), (value, true), "{text}");
        }
        for (text, value) in [("1,000", 1), ("2.5", 2), ("50%", 50), ("high", 0), ("-", 0)] {
            assert_eq!(whole(text), (value, false), "{text}");
        }
        assert_eq!(whole("-99999999999999999999").0, i64::MIN);
    }

    #[test]
    fn fractions_have_three_spellings() {
        for text in [".5", "0.5", "50%", "50 %", "+.50", "5e-1"] {
            assert_eq!(fraction(text), (0.5, true), "{text}");
        }
        for (text, value) in [
            ("4,5", 4.0),
            ("40% 40%", 0.4),
            ("2e", 2.0),
            ("nan", 0.0),
            (".", 0.0),
        ] {
            assert_eq!(fraction(text), (value, false), "{text}");
        }
    }
}
