//! Keeping page text from posing as anything else.

/// Puts text in double quotes, on one line. Quotes, backslashes, control codes and the characters
/// that hide or reorder text are escaped; all other characters stay as they are.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        let code = u32::from(c);
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            ' '..='~' => out.push(c),
            '\x07'..='\r' => out.extend(['\\', b"abtnvfr"[code as usize - 7].into()]),
            '\0'..='\x7f' => out += &format!(r"\x{code:02x}"),
            '\u{e0000}'..='\u{e007f}' => out += &format!(r"\U{code:08x}"), // invisible tags
            _ if deceives(c) => out += &format!(r"\u{code:04x}"),
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}

/// Whether a character controls a terminal, breaks a line, or changes the direction of text.
fn deceives(c: char) -> bool {
    matches!(
        u32::from(c),
        0..=0x9f | 0x61c | 0x200e | 0x200f | 0x2028..=0x202e | 0x2066..=0x2069
    )
}
