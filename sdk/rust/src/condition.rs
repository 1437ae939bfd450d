//! Checking facts about a page.

use crate::unicode::{is_digit, is_letter, is_lower, is_upper};
use crate::{Condition, ConditionType, Page, fold};

impl Condition {
    /// Whether the condition is true of a whole page. One of an unknown type is not.
    pub fn holds(&self, page: &Page) -> bool {
        match self.r#type {
            ConditionType::UrlEquals => page.url == self.url,
            ConditionType::UrlContains => page.url.contains(&self.url),
            ConditionType::TitleContains => fold(&page.title).contains(&fold(&self.text)),
            ConditionType::TextContains => page.shows(&self.text),
            ConditionType::TextAbsent => !page.shows(&self.text),
            ConditionType::Unset | ConditionType::Other(_) => false,
        }
    }
}

const NODE_BREAK: &str = "\0";

impl Page {
    /// Whether a person can read the text on the page, even if it runs over several nodes. What is
    /// typed into a field does not count. A word or number does not match inside a longer one:
    /// "saved" is not in "unsaved", nor "1 item" in "11 items".
    pub fn shows(&self, text: &str) -> bool {
        if self.nodes.is_empty() {
            return false;
        }
        let (all, wanted) = (fold(&self.text(0)), fold(text));
        if wanted.is_empty() || has_whole(&all, &wanted) {
            return true;
        }
        // Words that only the layout parts, such as those of two buttons, touch in the text.
        let parted = |text: &str| fold(&part_words(text));
        all.contains(&wanted) && has_whole(&parted(&self.marked_text(0, NODE_BREAK)), &parted(text))
    }
}

/// Whether `wanted` is in `text`, with no word or number cut at either end.
fn has_whole(text: &str, wanted: &str) -> bool {
    let mut from = 0;
    while let Some(found) = text.get(from..).and_then(|rest| rest.find(wanted)) {
        let at = from + found;
        if !splits_word(text, at) && !splits_word(text, at + wanted.len()) {
            return true;
        }
        from = at + text[at..].chars().next().map_or(1, char::len_utf8);
    }
    false
}

/// Goes by letters that have a case: many other scripts do not part their words.
fn splits_word(text: &str, at: usize) -> bool {
    let around = text[..at]
        .chars()
        .next_back()
        .zip(text[at..].chars().next());
    around.is_some_and(|(a, b)| is_digit(a) && is_digit(b) || is_lower(a) && is_lower(b))
}

/// Puts a space between two letters where a node or a capital begins.
fn part_words(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut last = ' ';
    for node in text.split(NODE_BREAK) {
        for (at, c) in node.char_indices() {
            if at == 0 && is_letter(last) && is_letter(c) || is_lower(last) && is_upper(c) {
                out.push(' ');
            }
            out.push(c);
            last = c;
        }
    }
    out
}
