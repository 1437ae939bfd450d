//! How the fields of the generated types cross to and from the host's JSON.

use serde::{Deserialize, Deserializer};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// `null` is the same as no value. The host writes some empty lists so.
pub fn nullable<'de, D, T>(from: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

/// The host's integers are signed and wider. One that does not fit is no reason to end a run.
pub fn count<'de, D: Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    let number: i64 = nullable(from)?;
    Ok(number.max(0).try_into().unwrap_or(usize::MAX))
}

/// An index that is -1 if there is none.
pub mod index {
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(index: &Option<usize>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_i64(index.map_or(-1, |index| index as i64))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
        super::nullable(from).map(|index: i64| index.try_into().ok())
    }
}
