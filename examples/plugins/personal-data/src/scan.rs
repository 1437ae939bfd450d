//! Finding the personal data in one text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::cue::Cue;
use crate::{email, iban, numbers};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Email,
    Phone,
    Card,
    Iban,
    Ssn,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Email, Self::Phone, Self::Card, Self::Iban, Self::Ssn];

    pub fn name(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::Phone => "phone",
            Self::Card => "card",
            Self::Iban => "iban",
            Self::Ssn => "ssn",
        }
    }
}

/// Returns byte ranges in order, with no overlap. `label` is what the text is known to hold.
pub fn scan(text: &str, label: Cue) -> Vec<(Kind, Range<usize>)> {
    let mut addresses = email::find_all(text).into_iter().peekable();
    let mut found = Vec::new();
    let mut taken = 0;
    for (at, _) in text.char_indices() {
        if at < taken {
            continue;
        }
        let matched = match addresses.next_if(|address| address.start == at) {
            Some(address) => Some((Kind::Email, address.len())),
            None => {
                let next_address = addresses.peek().map_or(text.len(), |address| address.start);
                let (before, rest) = (&text[taken..at], &text[at..next_address]);
                let account = iban::length(before, rest).map(|length| (Kind::Iban, length));
                account.or_else(|| numbers::longest(before, rest, label))
            }
        };
        if let Some((kind, length)) = matched {
            taken = at + length;
            found.push((kind, at..taken));
        }
    }
    found
}
