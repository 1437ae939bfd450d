//! What the words before a number say that it is. Digits alone often cannot tell.

use harness_plugin::Node;

#[derive(Clone, Copy, PartialEq)]
pub enum Cue {
    None,
    Phone,
    Card,
    Ssn,
    /// The number of a thing, and not of a person.
    Reference,
}

/// How far back a cue may be, in words ("phone number is") and in characters.
const REACH: usize = 3;
const NEAR: usize = 40;

impl Cue {
    /// What a node's field holds, going by its type, its label, or the text before it.
    pub fn of_field(node: &Node, field: &str, last_text: &str) -> Self {
        match field {
            "name" => Self::at_end_of(last_text, Self::None),
            "value" if node.attr("type") == Some("tel") => Self::at_end_of(&node.name, Self::Phone),
            "value" => Self::at_end_of(&node.name, Self::None),
            "title" | "placeholder" => Self::None,
            _ => Self::Reference, // URLs and ids are full of long numbers
        }
    }

    /// The nearest cue in the text's last words, or else its label. Only a label of `Reference`
    /// reaches past more words, or past another number.
    pub fn at_end_of(text: &str, label: Self) -> Self {
        let near = text
            .char_indices()
            .nth_back(NEAR)
            .map_or(text, |(at, _)| &text[at..]);
        let mut words = near
            .rsplit(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let far = if label == Self::Reference {
            label
        } else {
            Self::None
        };
        for word in words.by_ref().take(REACH) {
            if word.ends_with(|c: char| c.is_ascii_digit()) {
                return far;
            }
            match Self::of_word(word) {
                Self::None => {}
                cue => return cue,
            }
        }
        if words.next().is_none() { label } else { far }
    }

    fn of_word(word: &str) -> Self {
        match word.to_lowercase().as_str() {
            "call" | "cell" | "fax" | "mobile" | "phone" | "sms" | "tel" | "telefon"
            | "telephone" | "teléfono" | "tél" | "téléphone" | "whatsapp" => Self::Phone,
            "amex" | "card" | "mastercard" | "visa" => Self::Card,
            "security" | "ssn" => Self::Ssn,
            "ean" | "invoice" | "isbn" | "item" | "order" | "part" | "ref" | "reference"
            | "serial" | "sku" | "ticket" | "tracking" | "version" => Self::Reference,
            _ => Self::None,
        }
    }
}
