//! JSON of any shape, written byte for byte as the host would write it.

use std::{fmt, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::ser::{Formatter, Serializer};
use serde_json::value::RawValue;

use crate::Result;

/// JSON whose shape the contract leaves open: a plugin's state, or a tool's arguments.
/// The default is no value at all.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Json(Option<Box<RawValue>>);

impl Json {
    /// Encodes a value, such as a struct of yours or one from [`json!`](crate::json!).
    pub fn new(value: &impl Serialize) -> Result<Self> {
        Ok(Self(Some(RawValue::from_string(encode(value)?)?)))
    }

    /// Decodes the value. With none, as in the state of a first call, it gives `T`'s default.
    pub fn parse<T: DeserializeOwned + Default>(&self) -> Result<T> {
        match self.as_str() {
            "" | "null" => Ok(T::default()),
            text => Ok(serde_json::from_str(text)?),
        }
    }

    /// The JSON text, which is empty if there is no value.
    pub fn as_str(&self) -> &str {
        self.0.as_deref().map_or("", RawValue::get)
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

// Not derived, since a state of `null` is not the same as no state.
impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Ok(Self(Some(Deserialize::deserialize(from)?)))
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<String> {
    let mut out = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut out, LikeGo))?;
    Ok(String::from_utf8(out)?)
}

/// Covers the two places where Go's encoder differs from serde_json's.
struct LikeGo;

impl Formatter for LikeGo {
    fn write_f64<W: ?Sized + io::Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        match value.abs() {
            0.0 | 1e-6..1e21 => write!(out, "{value}"),
            1e21.. => out.write_all(format!("{value:e}").replace('e', "e+").as_bytes()),
            _ => write!(out, "{value:e}"),
        }
    }

    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.is_ascii() {
            return out.write_all(text.as_bytes());
        }
        let escaped = text.replace('\u{2028}', r"\u2028");
        out.write_all(escaped.replace('\u{2029}', r"\u2029").as_bytes())
    }
}
