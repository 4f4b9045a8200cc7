//! `x ^ y`, the same on every platform, and rounded as a good C library rounds it.

/// A number held to twice the precision of a float, as `(high + low) × 2^exponent`.
#[derive(Clone, Copy)]
struct Wide {
    high: f64,
    low: f64,
    exponent: i64,
}

impl Wide {
    fn new(high: f64, low: f64, exponent: i64) -> Self {
        let sum = high + low;
        let (fraction, shift) = libm::frexp(sum);
        Self {
            high: fraction,
            low: libm::scalbn(low - (sum - high), -shift),
            exponent: exponent + i64::from(shift),
        }
    }

    fn times(self, other: Self) -> Self {
        let high = self.high * other.high;
        let error = libm::fma(self.high, other.high, -high);
        let low = error + (self.high * other.low + self.low * other.high);
        Self::new(high, low, self.exponent + other.exponent)
    }

    fn reciprocal(self) -> Self {
        let high = 1.0 / self.high;
        let left = libm::fma(-high, self.high, 1.0) - high * self.low;
        Self::new(high, left * high, -self.exponent)
    }
}

/// `libm::pow` may be a digit off, which shows where the answer is a round number such as `10 ^ -5`.
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    /// Each squaring doubles the error, and this leaves it far below the last digit.
    const LARGEST_WHOLE: f64 = (1 << 20) as f64;
    if exponent == 0.5 && base > 0.0 {
        return libm::sqrt(base);
    }
    if libm::fmod(exponent, 1.0) != 0.0 || exponent.abs() > LARGEST_WHOLE || !base.is_normal() {
        return libm::pow(base, exponent);
    }
    let (mut result, mut square) = (Wide::new(1.0, 0.0, 0), Wide::new(base, 0.0, 0));
    let mut bits = exponent.abs() as u32;
    while bits > 0 {
        if bits & 1 == 1 {
            result = result.times(square);
        }
        (square, bits) = (square.times(square), bits >> 1);
    }
    if exponent < 0.0 {
        result = result.reciprocal();
    }
    libm::scalbn(result.high, result.exponent.clamp(-9_999, 9_999) as i32)
}
