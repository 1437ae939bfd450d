//! Refs, and how they are written.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::quote;

/// Names a node, and is written `@e3`. The host assigns refs. A node keeps its ref for as long as
/// it lives, and a session never reuses one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref(pub u32);

impl Ref {
    /// No node.
    pub const NONE: Self = Self(0);
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "@e{}", self.0)
    }
}

/// Reads "@e3", or "e3" as models often write it.
impl FromStr for Ref {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim();
        let digits = word.strip_prefix("@e").or_else(|| word.strip_prefix('e'));
        match digits
            .filter(|digits| !digits.starts_with('+'))
            .map(str::parse)
        {
            Some(Ok(number @ 1..)) => Ok(Self(number)),
            _ => Err(format!("{} is not a ref, such as @e3", quote(text))),
        }
    }
}

impl Serialize for Ref {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::NONE => to.serialize_str(""),
            _ => to.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Ref {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match String::deserialize(from)?.as_str() {
            "" => Ok(Self::NONE),
            text => text.parse().map_err(de::Error::custom),
        }
    }
}
