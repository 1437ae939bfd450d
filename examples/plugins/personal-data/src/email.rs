//! E-mail addresses.

use std::ops::Range;

/// The ends of file names such as logo@2x.png.
const FILE_TYPES: [&str; 9] = [
    "avif", "css", "gif", "jpeg", "jpg", "js", "png", "svg", "webp",
];

/// Returns the addresses in order, with no overlap. A URL has "%40" for their "@".
pub fn find_all(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut floor = 0; // no address reaches back past another's sign, so no text is read twice
    for (at, _) in text.match_indices(['@', '%']) {
        let Some(after) = text[at..]
            .strip_prefix('@')
            .or_else(|| text[at..].strip_prefix("%40"))
        else {
            continue;
        };
        let (local, domain) = (local_part(&text[floor..at]), domain(after));
        floor = text.len() - after.len();
        if !local.is_empty() && is_domain(domain) {
            floor += domain.len();
            found.push(at - local.len()..floor);
        }
    }
    found
}

/// Latin letters only, since other scripts put no space between an address and their words.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && c < '\u{250}'
}

fn local_part(before: &str) -> &str {
    let outside = before.trim_end_matches(|c| is_letter(c) || "._%+-'".contains(c));
    before[outside.len()..].trim_start_matches(['.', '\'', '-'])
}

fn domain(after: &str) -> &str {
    let outside = after.trim_start_matches(|c| is_letter(c) || c == '.' || c == '-');
    let run = &after[..after.len() - outside.len()];
    run.split("..")
        .next()
        .unwrap_or(run)
        .trim_end_matches(['.', '-'])
}

fn is_domain(domain: &str) -> bool {
    domain.rsplit_once('.').is_some_and(|(name, top)| {
        let is_file = FILE_TYPES.iter().any(|file| file.eq_ignore_ascii_case(top));
        !name.is_empty() && top.len() >= 2 && top.starts_with(char::is_alphabetic) && !is_file
    })
}
