//! Exact arithmetic on Kubernetes quantities such as `500m`, `2Gi` and `1e3`.

use std::fmt::{self, Display};
use std::str::FromStr;

const NANO_DIGITS: i32 = 9;
const NANOS_PER_UNIT: u128 = 1_000_000_000;

/// A quantity that is not negative, rounded up to a billionth as Kubernetes does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount {
    nanos: u128,
}

/// Why a text is not an [`Amount`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AmountError {
    /// The text is not a number with an optional suffix.
    #[error("is not a quantity")]
    Malformed,
    /// The number is below zero.
    #[error("is negative")]
    Negative,
    /// The number does not fit in 64 bits, or is written with too many digits.
    #[error("is out of range")]
    OutOfRange,
}

impl Amount {
    /// The amount in whole units, rounded up.
    pub fn ceil(self) -> u64 {
        u64::try_from(self.nanos.div_ceil(NANOS_PER_UNIT)).unwrap_or(u64::MAX)
    }

    /// Whether it has no fraction.
    pub fn is_whole(self) -> bool {
        self.nanos.is_multiple_of(NANOS_PER_UNIT)
    }

    /// Adds two amounts, and stops at the largest.
    #[must_use]
    pub fn saturating_add(self, other: Self) -> Self {
        Self { nanos: self.nanos.saturating_add(other.nanos) }
    }

    /// Multiplies the amount, and stops at the largest.
    #[must_use]
    pub fn times(self, factor: u32) -> Self {
        Self { nanos: self.nanos.saturating_mul(factor.into()) }
    }
}

/// Writes the amount as a quantity, rounded up to a thousandth.
impl Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = self.nanos / NANOS_PER_UNIT;
        match [(30, "Gi"), (20, "Mi")].into_iter().find(|(power, _)| units > 0 && units.is_multiple_of(1 << power)) {
            _ if !self.is_whole() => write!(f, "{}m", self.nanos.div_ceil(NANOS_PER_UNIT / 1000)),
            Some((power, suffix)) => write!(f, "{}{suffix}", units >> power),
            None => write!(f, "{units}"),
        }
    }
}

impl FromStr for Amount {
    type Err = AmountError;

    fn from_str(text: &str) -> Result<Self, AmountError> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let number_end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
        let (number, suffix) = unsigned.split_at(number_end);
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
            return Err(AmountError::Malformed);
        }
        let (power_of_two, power_of_ten) = powers(suffix).ok_or(AmountError::Malformed)?;
        let nanos =
            scale(whole, fraction.trim_end_matches('0'), power_of_two, power_of_ten).ok_or(AmountError::OutOfRange)?;
        if text.starts_with('-') && nanos > 0 {
            return Err(AmountError::Negative);
        }
        Ok(Self { nanos })
    }
}

fn powers(suffix: &str) -> Option<(u32, i32)> {
    Some(match suffix {
        "n" => (0, -9),
        "u" => (0, -6),
        "m" => (0, -3),
        "" => (0, 0),
        "k" => (0, 3),
        "M" => (0, 6),
        "G" => (0, 9),
        "T" => (0, 12),
        "P" => (0, 15),
        "E" => (0, 18),
        "Ki" => (10, 0),
        "Mi" => (20, 0),
        "Gi" => (30, 0),
        "Ti" => (40, 0),
        "Pi" => (50, 0),
        "Ei" => (60, 0),
        _ => (0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?),
    })
}

fn scale(whole: &str, fraction: &str, power_of_two: u32, power_of_ten: i32) -> Option<u128> {
    let digits = format!("0{whole}{fraction}").parse::<u128>().ok()?.checked_mul(1 << power_of_two)?;
    let exponent = power_of_ten.checked_add(NANO_DIGITS)?.checked_sub(fraction.len().try_into().ok()?)?;
    let factor = 10_u128.checked_pow(exponent.unsigned_abs())?;
    let nanos = if exponent >= 0 { digits.checked_mul(factor)? } else { digits.div_ceil(factor) };
    (nanos / NANOS_PER_UNIT <= u128::from(i64::MAX.unsigned_abs())).then_some(nanos)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn amount(text: &str) -> Amount {
        text.parse().unwrap()
    }

    #[test]
    fn equal_values_compare_equal_however_written() {
        for (left, right) in [
            ("1", "1000m"),
            ("1.0", "+1."),
            (".5", "500m"),
            ("1Gi", "1024Mi"),
            ("1.5Ki", "1536"),
            ("1e3", "1k"),
            ("1E", "1E18"),
            ("12e-3", "12m"),
            ("0.1n", "1n"),
            ("-0", "0"),
        ] {
            assert_eq!(amount(left), amount(right), "{left} and {right}");
        }
        assert!(amount("1G") < amount("1Gi"));
    }

    #[test]
    fn whole_units_round_up() {
        assert_eq!(["0", "1m", "2", "2001m"].map(|text| amount(text).ceil()), [0, 1, 2, 3]);
        assert_eq!(["2000m", "1.5"].map(|text| amount(text).is_whole()), [true, false]);
    }

    #[test]
    fn refusals_name_their_cause() {
        for text in ["", ".", "Gi", "lots", "1 Gi", "1GB", "1gi", "1K", "1.2.3", "1e", "1e1.5", "--1", "１"] {
            assert_eq!(text.parse::<Amount>(), Err(AmountError::Malformed), "{text:?}");
        }
        assert_eq!("-1".parse::<Amount>(), Err(AmountError::Negative));
        for text in ["8Ei", "1e19", "1e2147483647", &"9".repeat(100)] {
            assert_eq!(text.parse::<Amount>(), Err(AmountError::OutOfRange), "{text:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn millis_equal_their_decimal_form(millis in 0..u64::MAX) {
            let parsed = amount(&format!("{millis}m"));
            prop_assert_eq!(parsed, amount(&format!("{}.{:03}", millis / 1000, millis % 1000)));
            prop_assert_eq!(parsed.ceil(), millis.div_ceil(1000));
            prop_assert_eq!(amount(&parsed.to_string()), parsed);
        }
    }
}
