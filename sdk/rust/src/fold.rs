//! Making text comparable.

use crate::unicode::is_format;

/// Makes text comparable the way a person compares it: lower case, single spaces, straight quotes
/// and no invisible characters.
pub fn fold(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut space = false;
    for c in text.chars() {
        let folded = match c {
            _ if c.is_whitespace() => {
                space = !out.is_empty();
                continue;
            }
            _ if c.is_ascii() => c.to_ascii_lowercase(),
            _ if is_format(c) => continue,
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            _ => c.to_lowercase().next().unwrap_or(c),
        };
        if std::mem::take(&mut space) {
            out.push(' ');
        }
        out.push(folded);
    }
    out
}
