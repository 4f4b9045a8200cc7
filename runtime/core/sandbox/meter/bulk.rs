//! What makes a single operator slow.

use xxhash_rust::xxh3::xxh3_64;

/// The most that a script may have at hand, of what makes a single operator slow. Luau does not
/// interrupt an operator, so while these are large, every step costs more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bulk {
    /// The bytes and a hash of the longest string.
    longest: (u32, u32),
    /// The bytes of the next, which are the most that a comparison reads.
    second: u32,
    /// Bytes in a string that arithmetic would read as a number.
    numeral: u32,
    /// Values in a list of arguments or results, which a call copies.
    pub(super) values: u32,
    /// Tables that a metatable passes keys on to, of which all but one may pass them further.
    metatables: u16,
    /// Whether a metamethod may be a native, whose call is no step.
    is_hooked: bool,
    /// The price of an attempt to match a pattern.
    attempt: u16,
    /// The price of reaching into tables that are too large for the processor's cache.
    spread: u8,
    /// What a step counts as beyond 1, by the longest body that is too short to be weighed. It goes
    /// to the tick's total alone, so it costs a running call nothing.
    weight: u8,
}

const SHORT_TEXT: usize = 511;
const FEW_VALUES: usize = 15;

impl Bulk {
    pub const NONE: Self = Self::of_strings([0; 4]);
    pub const INHERITING: Self = Self {
        metatables: 1,
        ..Self::NONE
    };
    pub const HOOKED: Self = Self {
        is_hooked: true,
        ..Self::NONE
    };

    #[inline]
    pub fn of_text(text: &[u8]) -> Self {
        let count = |bytes: usize| u32::try_from(bytes).unwrap_or(u32::MAX);
        let numeral = count(numeral_bytes(text));
        match text.len() > SHORT_TEXT {
            true => Self::of_strings([count(text.len()), xxh3_64(text) as u32, 0, numeral]),
            false => Self::of_strings([0, 0, 0, numeral]),
        }
    }

    /// False only if it certainly is none.
    #[inline]
    pub fn may_be_numeral(text: &str) -> bool {
        !matches!(text.as_bytes(), [b'_' | b'A'..=b'Z' | b'a'..=b'z', rest @ ..] if rest.get(2) != Some(&b'('))
    }

    /// What it says of strings, as numbers that a script's text can hold.
    pub fn strings(self) -> [u32; 4] {
        [self.longest.0, self.longest.1, self.second, self.numeral]
    }

    pub const fn of_strings([longest, hash, second, numeral]: [u32; 4]) -> Self {
        Self {
            longest: (longest, hash),
            second,
            numeral,
            values: 0,
            metatables: 0,
            is_hooked: false,
            attempt: 0,
            spread: 0,
            weight: 0,
        }
    }

    pub fn of_values(count: usize) -> Self {
        let values = if count > FEW_VALUES { count as u32 } else { 0 };
        Self {
            values,
            ..Self::NONE
        }
    }

    pub fn of_weight(weight: u8) -> Self {
        Self {
            weight,
            ..Self::NONE
        }
    }

    #[inline]
    pub fn less_weight(self) -> (Self, u64) {
        (Self { weight: 0, ..self }, self.weight.into())
    }

    pub fn of_attempt(price: u64) -> Self {
        let attempt = if price > 2 {
            price.try_into().unwrap_or(u16::MAX)
        } else {
            0
        };
        Self {
            attempt,
            ..Self::NONE
        }
    }

    /// What is still at hand in a match, of what scripts had while they asked for `memory` at load.
    pub fn after_loading(self, memory: u64) -> Self {
        let spread = match memory >> 20 {
            ..2 => 0,
            2..16 => 2,
            _ => 4,
        };
        Self {
            values: 0,
            attempt: 0,
            spread,
            ..self
        }
    }

    pub(super) fn with_another_metatable(self) -> Self {
        let metatables = self.metatables.saturating_add(1);
        Self { metatables, ..self }
    }

    pub fn and(self, other: Self) -> Self {
        let shorter = (self.longest != other.longest).then(|| self.longest.0.min(other.longest.0));
        Self {
            longest: self.longest.max(other.longest),
            second: self.second.max(other.second).max(shorter.unwrap_or(0)),
            numeral: self.numeral.max(other.numeral),
            values: self.values.max(other.values),
            metatables: self.metatables.max(other.metatables),
            is_hooked: self.is_hooked | other.is_hooked,
            attempt: self.attempt.max(other.attempt),
            spread: self.spread.max(other.spread),
            weight: self.weight.max(other.weight),
        }
    }

    /// The extra fuel for each step, and the overhead of each operator.
    pub(super) fn prices(self) -> (u64, u64) {
        let [compared, numeral, values] = [self.second, self.numeral, self.values].map(u64::from);
        let conversion = if numeral > 0 { 2 + numeral / 8 } else { 0 };
        // Luau follows no more than a hundred.
        let hooks = u64::from(self.metatables.min(100).div_ceil(2)) + 2 * u64::from(self.is_hooked);
        (
            numeral / 512,
            conversion
                + compared / 512
                + values / 96
                + hooks
                + u64::from(self.attempt)
                + u64::from(self.spread),
        )
    }
}

/// At least as many bytes as Luau reads to make a number of this string. Trying a short one that is
/// none is an error, which has its own price.
#[inline]
fn numeral_bytes(text: &[u8]) -> usize {
    let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == b'\x0B';
    let in_number =
        |byte: &&u8| byte.is_ascii_hexdigit() || b"+-.xXpP".contains(byte) || is_space(byte);
    let spaces = text.iter().take_while(|byte| is_space(byte)).count();
    let rest = &text[spaces..];
    let unsigned = if let [b'+' | b'-', rest @ ..] = rest {
        rest
    } else {
        rest
    };
    let read = match unsigned {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => text.iter().take_while(in_number).count(),
        [b'n' | b'N', _, _, b'(', ..] => text.len(),
        _ if spaces > 64 => spaces,
        _ => 0,
    };
    let is_numeral = || read == text.len() && text.iter().filter(|it| **it == b'.').count() < 2;
    if read <= 64 && !is_numeral() {
        return 0;
    }
    // An exponent may take as long as so many digits.
    let has_exponent = text[..read].iter().any(|it| b"eEpP".contains(it));
    read.max(if has_exponent { 80 } else { 0 })
}
