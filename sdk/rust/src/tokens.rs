//! How the contract counts text against a budget.

/// Counts text against a budget. The count of a text is the sum of the counts of its lines, so a
/// distiller can count as it goes.
pub fn tokens(text: &str) -> usize {
    let lines = text.split('\n').filter(|line| !line.is_empty());
    lines.map(|line| 1 + weight(line) / 8).sum()
}

fn weight(line: &str) -> usize {
    let is_mark = |c: char| c.is_ascii() && c != ' ' && !c.is_ascii_alphanumeric();
    let (mut total, mut digits) = (0, 0);
    let mut last = char::MAX; // of no kind that changes a weight
    for c in line.chars() {
        total += match c {
            'j' | 'k' | 'q' | 'x' | 'z' | 'J' | 'K' | 'Q' | 'X' | 'Z' => 8,
            'a'..='z' if last.is_ascii_digit() => 8,
            'A'..='Z' if last.is_ascii_alphanumeric() => 8,
            'a'..='z' | 'A'..='Z' => 2,
            '0'..='9' if last == ' ' => 16,
            '0'..='9' if digits % 3 == 0 => 8,
            '0'..='9' => 0,
            ' ' if last == ' ' => 4,
            ' ' => 0,
            '\0'..='\x7f' if is_mark(last) => 4,
            '\0'..='\x7f' => 8,
            '\u{380}'..='\u{e7f}' => 4,
            '\u{3000}'..='\u{d7ff}' => 10,
            '\u{10000}'.. => 24,
            _ => 16,
        };
        digits = if c.is_ascii_digit() { digits + 1 } else { 0 };
        last = c;
    }
    total
}
