//! The parameters of a search, and the values that each trial gets.
//!
//! The values follow from the spec, the seed and the trial's index alone, and are not stored. So the arithmetic here is
//! part of the stored format, and uses no library's random numbers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::status::ParameterValue;
use crate::schema::{rule, unique};
use crate::syntax::BadValue;

/// The start of the name of each parameter's variable.
const VARIABLE_PREFIX: &str = "KUBEFLOW_TRAINER_OPT_";
/// A float holds each whole number up to this one.
const MAX_WHOLE: f64 = 9_007_199_254_740_991.0;

/// One thing that varies between the trials.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    /// Its name.
    #[schemars(length(min = 1, max = 64))]
    pub name: String,
    /// The values that it can have.
    pub search_space: SearchSpace,
}

/// Exactly one kind of values.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule(
    "[has(self.uniform), has(self.logUniform), has(self.categorical)].exists_one(it, it)",
    "set exactly one of uniform, logUniform and categorical",
))]
pub struct SearchSpace {
    /// Numbers, each as likely as any other.
    pub uniform: Option<Range>,
    /// Numbers above zero, with each power of ten as likely as any other.
    pub log_uniform: Option<Range>,
    /// A list of values.
    pub categorical: Option<Categorical>,
}

/// The numbers from `min` to `max`, with both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Range {
    /// The lowest, as text.
    #[schemars(length(min = 1, max = 64))]
    pub min: String,
    /// The highest, as text.
    #[schemars(length(min = 1, max = 64))]
    pub max: String,
    /// Float, or Int for whole numbers.
    #[serde(default, rename = "type")]
    pub type_: NumberType,
}

/// Which numbers a range has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum NumberType {
    /// It has fractions too.
    #[default]
    Float,
    /// It has only whole numbers.
    Int,
}

/// A list of values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Categorical {
    /// The values, as text.
    #[schemars(length(min = 1, max = 100), inner(length(max = 64)), transform = unique)]
    pub choices: Vec<String>,
}

/// The variable in which a trial has the parameter of this name.
pub fn variable_of(parameter: &str) -> String {
    VARIABLE_PREFIX.to_owned() + &parameter.to_ascii_uppercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}

impl SearchSpace {
    /// Its choices. A range has none.
    pub fn choices(&self) -> &[String] {
        self.categorical.as_ref().map_or(&[], |it| &it.choices)
    }

    /// Checks what the schema cannot: that a range has numbers in it.
    pub fn check(&self) -> Result<(), BadValue> {
        self.range().map_or(Ok(()), |(range, is_log)| range.bounds(is_log).map(drop))
    }

    /// The range, and whether it is logarithmic.
    fn range(&self) -> Option<(&Range, bool)> {
        self.uniform.as_ref().map(|it| (it, false)).or(self.log_uniform.as_ref().map(|it| (it, true)))
    }

    fn pick(&self, draw: u64) -> Option<String> {
        if let Some((range, is_log)) = self.range() {
            return range.pick(is_log, draw);
        }
        let index = draw.checked_rem(self.choices().len().try_into().ok()?)?;
        self.choices().get(usize::try_from(index).ok()?).cloned()
    }
}

impl Range {
    fn bounds(&self, is_log: bool) -> Result<(f64, f64), BadValue> {
        let number = |text: &str| {
            let fault = || BadValue::new(format!("{text:?} is not a number"), "write one such as 0.001 or 1e-3");
            text.trim().parse::<f64>().ok().filter(|it| it.is_finite()).ok_or_else(fault)
        };
        let (min, max) = (number(&self.min)?, number(&self.max)?);
        if min >= max {
            return Err(BadValue::new("min is not below max", "swap them; for one value, use categorical"));
        }
        if is_log && min <= 0.0 {
            return Err(BadValue::new("min is not above 0, and so has no logarithm", "raise it, or use uniform"));
        }
        match self.type_ {
            NumberType::Float => Ok((min, max)),
            NumberType::Int if min.ceil() > max.floor() => {
                Err(BadValue::new("there is no whole number from min to max", "widen the range, or use the type Float"))
            }
            NumberType::Int if min.abs().max(max.abs()) > MAX_WHOLE => {
                Err(BadValue::new("the whole numbers are too large", format!("stay within {MAX_WHOLE}")))
            }
            NumberType::Int => Ok((min.ceil(), max.floor())),
        }
    }

    fn pick(&self, is_log: bool, draw: u64) -> Option<String> {
        let (min, max) = self.bounds(is_log).ok()?;
        // These bits are a float from 1 up to 2.
        let share = f64::from_bits(draw >> 12 | 1.0_f64.to_bits()) - 1.0;
        let end = if self.type_ == NumberType::Int { max + 1.0 } else { max };
        let between = |low: f64, high: f64| low * (1.0 - share) + high * share;
        let value = if is_log { between(min.ln(), end.ln()).exp() } else { between(min, end) }.clamp(min, max);
        if self.type_ == NumberType::Int {
            return Some(value.floor().to_string());
        }
        // Six digits are easier to read, and hide that machines round a logarithm differently.
        let short = format!("{value:.5e}").parse::<f64>().ok().filter(|it| (min..=max).contains(it));
        Some(format!("{:?}", short.unwrap_or(value)))
    }
}

/// Each parameter has draws of its own, so that adding another changes none of them.
pub(super) fn random_point(parameters: &[Parameter], seed: i64, index: usize) -> Vec<ParameterValue> {
    let value = |Parameter { name, search_space }: &Parameter| {
        let inputs = [seed.cast_unsigned(), index as u64].into_iter().chain(name.bytes().map(u64::from));
        let draw = inputs.fold(0, |state, input| mix(state ^ input));
        ParameterValue { name: name.clone(), value: search_space.pick(draw).unwrap_or_default() }
    };
    parameters.iter().map(value).collect()
}

/// One step of `SplitMix64`.
fn mix(state: u64) -> u64 {
    let mut bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The grid is walked along its diagonals. So the first trials differ in every parameter, and a bug that they share is
/// not that of one value.
pub(super) fn grid_point(parameters: &[Parameter], index: usize) -> Vec<ParameterValue> {
    let (mut rest, mut shift) = (index, 0);
    let value = |parameter: &Parameter| {
        let choices = parameter.search_space.choices();
        let count = choices.len().max(1);
        (rest, shift) = (rest / count, shift + rest % count);
        ParameterValue { name: parameter.name.clone(), value: choices.get(shift % count).cloned().unwrap_or_default() }
    };
    parameters.iter().map(value).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, from_value, json};

    use super::*;

    fn parameter(name: &str, space: &Value) -> Parameter {
        from_value(json!({"name": name, "searchSpace": space})).unwrap()
    }

    fn draws(space: &Value, seed: i64, count: usize) -> Vec<String> {
        (0..count).map(|index| random_point(&[parameter("p", space)], seed, index).remove(0).value).collect()
    }

    #[test]
    fn a_seed_gives_the_same_values_in_every_release() {
        let spaces = [
            json!({"logUniform": {"min": "1e-5", "max": "0.1"}}),
            json!({"uniform": {"min": "-3", "max": "3", "type": "Int"}}),
            json!({"categorical": {"choices": ["a", "b", "c"]}}),
        ];
        assert_eq!(
            spaces.each_ref().map(|space| draws(space, 7, 4).join(" ")),
            ["0.0235605 0.00509948 0.00396619 0.000473493", "2 1 1 -1", "b c b a"]
        );
        assert_ne!(draws(&spaces[0], 7, 4), draws(&spaces[0], 8, 4));
    }

    #[test]
    fn the_draws_cover_their_space_evenly() {
        let whole = draws(&json!({"uniform": {"min": "-1", "max": "2", "type": "Int"}}), 1, 4000);
        for value in ["-1", "0", "1", "2"] {
            assert!((900..1100).contains(&whole.iter().filter(|it| *it == value).count()), "{value}");
        }
        let rates = draws(&json!({"logUniform": {"min": "1e-4", "max": "1"}}), 1, 4000);
        assert!((900..1100).contains(&rates.iter().filter(|it| it.parse::<f64>().unwrap() < 1e-3).count()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_value_is_within_any_range_that_passes(
            min in prop_oneof![any::<f64>(), -9.0..9.0],
            width in prop_oneof![any::<f64>(), 0.0..9.0, 0.0..1e-9],
            kind in "uniform|logUniform",
            type_ in "Int|Float",
            seed: i64,
        ) {
            let max = min + width;
            let space = json!({kind: {"min": format!("{min:e}"), "max": format!("{max:e}"), "type": type_}});
            let is_valid = parameter("p", &space).search_space.check().is_ok();
            for value in draws(&space, seed, if is_valid { 20 } else { 0 }) {
                prop_assert!(value.len() <= 64 && (min..=max).contains(&value.parse().unwrap()), "{value}");
                prop_assert!(type_ == "Float" || value.parse::<i64>().is_ok_and(|it| it.to_string() == value), "{value}");
            }
        }

        #[test]
        fn a_grid_has_each_combination_once_and_begins_with_different_ones(sizes in prop::collection::vec(1..5_usize, 1..5)) {
            let choices = |size| json!({"categorical": {"choices": (0..size).map(|it: usize| it.to_string()).collect::<Vec<_>>()}});
            let parameters: Vec<_> = sizes.iter().map(|size| parameter("p", &choices(*size))).collect();
            let points: BTreeSet<_> = (0..sizes.iter().product()).map(|index| grid_point(&parameters, index)).collect();
            prop_assert_eq!(points.len(), sizes.iter().product::<usize>());
            let pairs = grid_point(&parameters, 0).into_iter().zip(grid_point(&parameters, 1));
            prop_assert!(pairs.zip(sizes).all(|((first, second), size)| size == 1 || first != second));
        }
    }
}
