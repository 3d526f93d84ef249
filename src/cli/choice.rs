//! Flags whose values are the variants of one of the library's enums.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

/// Takes a variant's name, and shows its documentation in the help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + FromStr<Err = strum::ParseError> + Into<&'static str> + Copy + Send + Sync,
{
    let values = T::VARIANTS.iter().map(|&variant| {
        PossibleValue::new(variant.into()).help(variant.get_documentation().unwrap_or_default().trim_end_matches('.'))
    });
    PossibleValuesParser::new(values).try_map(|name| name.to_lowercase().parse::<T>())
}
