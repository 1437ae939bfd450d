//! International bank account numbers.

/// The countries, by the length of their IBANs.
const COUNTRIES: [(usize, &str); 18] = [
    (15, "NO"),
    (16, "BE"),
    (18, "DK FI FK FO GL NL SD"),
    (19, "MK SI"),
    (20, "AT BA EE KZ LT LU MN XK"),
    (21, "CH HR LI LV"),
    (22, "BG BH CR DE GB GE IE ME RS VA"),
    (23, "AE GI IL IQ OM SO TL"),
    (24, "AD CZ ES MD PK RO SA SE SK TN VG"),
    (25, "LY PT ST"),
    (26, "IS TR"),
    (27, "BI DJ FR GR IT MC MR SM"),
    (28, "AL AZ BY CY DO GT HN HU LB NI PL SV"),
    (29, "BR EG PS QA UA"),
    (30, "JO KW MU YE"),
    (31, "MT SC"),
    (32, "LC"),
    (33, "RU"),
];

/// The length in bytes of the IBAN that begins `rest`, with or without spaces.
pub fn length(before: &str, rest: &str) -> Option<usize> {
    let is_inside = |c: char| c.is_ascii_alphanumeric();
    let &[b'A'..=b'z', b'A'..=b'z', b'0'..=b'9', b'0'..=b'9', ..] = rest.as_bytes() else {
        return None;
    };
    let country = rest[..2].to_ascii_uppercase();
    let &(size, _) = COUNTRIES
        .iter()
        .find(|(_, countries)| countries.contains(&country))?;

    let unspaced = rest
        .char_indices()
        .take(2 * size)
        .filter(|(_, c)| !c.is_whitespace());
    let (places, mut symbols): (Vec<_>, Vec<_>) = unspaced.take(size).unzip();
    let end = places.get(size - 1)? + 1;
    symbols.rotate_left(4);
    let remainder = symbols.iter().try_fold(0, |sum, symbol| {
        let value = symbol.to_digit(36)?;
        Some((sum * if value < 10 { 10 } else { 100 } + value) % 97)
    })?;
    (remainder == 1 && !before.ends_with(is_inside) && !rest[end..].starts_with(is_inside))
        .then_some(end)
}
