//! The set of a node's states. The states themselves are generated.

use std::fmt;
use std::ops::BitOr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A set of facts about a node, such as `States::DISABLED | States::INERT`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct States(pub u64);

impl States {
    /// The names of the states in the set, leaving out those of a later contract.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let held = Self::NAMED
            .iter()
            .filter(move |(state, _)| self.0 & state.0 != 0);
        held.map(|&(_, name)| name)
    }
}

impl BitOr for States {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl fmt::Debug for States {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

impl Serialize for States {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.names())
    }
}

impl<'de> Deserialize<'de> for States {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let names: Vec<String> = crate::wire::nullable(from)?;
        let held = Self::NAMED
            .iter()
            .filter(|(_, known)| names.iter().any(|name| name == known));
        Ok(held.fold(Self(0), |all, &(state, _)| all | state))
    }
}
