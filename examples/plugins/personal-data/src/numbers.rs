//! Card, phone and social security numbers: digits in groups.

use crate::cue::Cue;
use crate::scan::Kind;

/// The most characters that any of them is written in.
const LONGEST: usize = 24;

/// The kind and length in bytes of the longest such number that begins `rest`.
pub fn longest(before: &str, rest: &str, label: Cue) -> Option<(Kind, usize)> {
    if !rest.starts_with(|c| matches!(c, '0'..='9' | '+' | '(')) || begins_midway(before, rest) {
        return None;
    }
    let mut digits = Vec::new();
    let mut ends = Vec::new(); // each with its count of digits
    for (at, c) in rest.char_indices().take(LONGEST) {
        match c.to_digit(10) {
            Some(digit) => digits.push(digit),
            None if at == 0 || is_separator(c) => continue,
            None => break,
        }
        if digits.len() >= 7 && !ends_midway(&rest[at + 1..]) {
            ends.push((at + 1, digits.len()));
        }
    }
    let cue = ends.first().map(|_| Cue::at_end_of(before, label))?;
    ends.into_iter().rev().find_map(|(end, count)| {
        let number = Number {
            text: &rest[..end],
            digits: &digits[..count],
            cue,
            follows_digits: before.trim_end().ends_with(|c: char| c.is_ascii_digit()),
        };
        Some((number.kind()?, end))
    })
}

fn is_separator(c: char) -> bool {
    matches!(
        c,
        ' ' | '\u{a0}' | '\u{202f}' | '-' | '\u{2011}' | '\u{2013}' | '.' | '/' | '(' | ')'
    )
}

/// Whether the digits are the tail of a word, a price or a longer number.
fn begins_midway(before: &str, rest: &str) -> bool {
    let mut back = before.chars().rev();
    match (back.next(), back.next()) {
        (Some('0'..='9'), _) => true,
        _ if rest.starts_with(['+', '(']) => false,
        (Some('a'..='z' | 'A'..='Z' | '_' | '$' | '€' | '£' | '¥'), _) => true,
        (Some('.' | ':'), Some(c)) => c.is_ascii_digit(),
        (Some('-'), Some(c)) => c.is_ascii_alphanumeric(),
        _ => false,
    }
}

fn ends_midway(after: &str) -> bool {
    match after.as_bytes() {
        [b'x', b'0'..=b'9', ..] => false, // a phone's extension
        [b'.' | b':' | b'-', b'0'..=b'9', ..] => true,
        [next, ..] => next.is_ascii_alphanumeric(),
        [] => false,
    }
}

struct Number<'a> {
    text: &'a str,
    digits: &'a [u32],
    cue: Cue,
    follows_digits: bool,
}

impl Number<'_> {
    fn kind(&self) -> Option<Kind> {
        match self.cue {
            _ if self.is_international_phone() => Some(Kind::Phone),
            // In groups, a card's shape and checksum outweigh the words before it.
            Cue::Reference if self.groups().count() == 1 => None,
            _ if self.is_card() => Some(Kind::Card),
            Cue::Reference => None,
            _ if self.is_ssn() => Some(Kind::Ssn),
            Cue::Phone if self.digits.len() <= 15 && !self.is_date() => Some(Kind::Phone),
            _ if self.is_north_american_phone() || self.is_national_phone() => Some(Kind::Phone),
            _ => None,
        }
    }

    fn is_card(&self) -> bool {
        let issued = match (self.digits, self.digits.len()) {
            ([4, ..], 16 | 19) => true,                             // Visa
            ([5, 1..=5, ..] | [2, 2..=7, ..], 16) => true,          // Mastercard, Mir
            ([3, 4 | 7, ..], 15) => true,                           // American Express
            ([3, 0 | 6 | 8, ..], 14) => true,                       // Diners Club
            ([3, 5, ..] | [6, 0 | 2 | 4 | 5, ..], 16 | 19) => true, // JCB, Discover, UnionPay
            (_, 12..=19) => self.cue == Cue::Card,
            _ => false,
        };
        let grouped = || {
            self.groups().count() == 1
                || self.grouped(&[&[4, 4, 4, 4], &[4, 4, 4, 4, 3], &[4, 6, 5], &[4, 6, 4]])
        };
        issued && grouped() && self.passes_luhn()
    }

    fn passes_luhn(&self) -> bool {
        let weigh = |(place, &digit): (usize, &u32)| {
            if place % 2 == 0 {
                digit
            } else {
                digit * 2 % 10 + digit / 5
            }
        };
        self.digits.iter().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
    }

    fn is_ssn(&self) -> bool {
        let never_issued = matches!(
            self.digits,
            [0, 0, 0, ..] | [6, 6, 6, ..] | [9, ..] | [_, _, _, 0, 0, ..] | [.., 0, 0, 0, 0]
        );
        let written_so = || self.grouped(&[&[3, 2, 4]]) && self.text.contains('-');
        self.digits.len() == 9 && !never_issued && (self.cue == Cue::Ssn || written_so())
    }

    fn is_international_phone(&self) -> bool {
        let fits = matches!(
            (self.digits, self.digits.len()),
            ([1, ..], 11) | ([2..=9, ..], 10..=15)
        );
        let is_decimal = || self.text.matches('.').count() == 1;
        self.text.starts_with('+') && fits && !is_decimal()
    }

    fn is_north_american_phone(&self) -> bool {
        let local = self.digits.strip_prefix(&[1]).unwrap_or(self.digits);
        matches!(local, [2..=9, _, _, 2..=9, _, _, _, _, _, _])
            && self.grouped(&[&[3, 3, 4], &[1, 3, 3, 4]])
            && !self.text.chars().all(|c| c.is_ascii_digit() || c == ' ') // as three figures in a row are
    }

    /// One with the trunk prefix 0, as most countries outside North America have.
    fn is_national_phone(&self) -> bool {
        matches!((self.digits, self.digits.len()), ([0, 1..=9, ..], 10..=12))
            && matches!(self.groups().next(), Some(2..=5))
            && self.groups().all(|size| size > 1)
            && !self.is_date()
            && !self.follows_digits // or it is the tail of a longer number in groups
    }

    fn is_date(&self) -> bool {
        let mut groups = self.groups();
        let first = [groups.next(), groups.next(), groups.next()].map(Option::unwrap_or_default);
        matches!(
            (first, self.digits),
            ([1 | 2, 1 | 2, 4], _) | ([4, 2, 2], [1, 9, ..] | [2, 0, ..])
        )
    }

    fn grouped(&self, shapes: &[&[usize]]) -> bool {
        shapes
            .iter()
            .any(|shape| self.groups().eq(shape.iter().copied()))
    }

    /// The size of each group of digits.
    fn groups(&self) -> impl Iterator<Item = usize> {
        self.text
            .split(|c: char| !c.is_ascii_digit())
            .map(str::len)
            .filter(|&size| size > 0)
    }
}
