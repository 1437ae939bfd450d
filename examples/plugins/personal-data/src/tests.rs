//! All the data here is made up, or published for testing.

use super::*;

/// Each finding, as "kind text".
fn found_with(settings: &Settings, nodes: &[Node]) -> Vec<String> {
    let mut page = Page::new("https://example.com/", "");
    for node in nodes {
        page.add(0, node.clone());
    }
    let request = InjectRequest {
        page: Some(page.clone()),
        ..Default::default()
    };
    let show = |finding: &Finding| {
        assert!(finding.private);
        let node = &page.nodes[page.index(finding.r#ref).unwrap()];
        let (_, text) = node
            .fields()
            .find(|(field, _)| *field == finding.field)
            .unwrap();
        format!(
            "{} {}",
            finding.kind,
            &text[finding.start as usize..finding.end as usize]
        )
    };
    inject(&request, settings)
        .unwrap()
        .findings
        .iter()
        .map(show)
        .collect()
}

fn found(nodes: &[Node]) -> Vec<String> {
    found_with(&Settings::default(), nodes)
}

fn text(text: &str) -> Node {
    Node::new("text", text)
}

#[test]
fn finds_each_kind_wherever_it_stands() {
    let samples = [
        "email ida.berg+shop@mail.example.co.uk",
        "email o'neil@example.ie",
        "email jörg@müller.example",
        "email 4155550132@sms.example.com",
        "phone +44 20 7946 0123",
        "phone +1 (415) 555-0132",
        "phone +14155550132",
        "phone (415) 555-0132",
        "phone 415.555.0132",
        "phone 1-800-555-0199",
        "phone 020 7946 0123",
        "phone 06 39 98 12 34",
        "card 4111 1111 1111 1111",
        "card 5555-5555-5555-4444",
        "card 378282246310005",
        "card 3782\u{a0}822463\u{a0}10005",
        "iban DE89 3704 0044 0532 0130 00",
        "iban GB82WEST12345698765432",
        "iban NO93 8601 1117 947",
        "iban FR14 2004 1010 0505 0001 3M02 606",
        "ssn 078-05-1120",
    ];
    for sample in samples {
        let (_, data) = sample.split_once(' ').unwrap();
        for setting in [
            "_",
            "Größe: _.",
            "連絡先は_です",
            "[_], or else",
            "It is _... OK",
        ] {
            assert_eq!(
                found(&[text(&setting.replace('_', data))]),
                [sample],
                "in {setting}"
            );
        }
    }
}

#[test]
fn leaves_other_numbers_alone() {
    for harmless in [
        "2031-03-09 14:05:59, 09.03.2031 14:05, 03/09/2031 10 seats, 1998-2004",
        "Call 2031-03-09",
        "$1,234,567.89, 1 234 567 890 €, +2345678901.25, +12 345 678, 0.4111111111111111",
        "v10.15.7, 120.0.6099.109, react@18.2.0, logo@2x.png, @ida, 192.168.100.200",
        "Order 4111111111111111, order no. 415-555-0132, 112-4567890-1234567, INV-078-05-1120",
        "ISBN 978-0-306-40615-7, 0-306-40615-2, 4006381333931, 02134-1234, 1700000000000",
        "4111 1111 1111 1112, DE89 3704 0044 0532 0130 01, 000-12-3456, 078051120",
        "250 300 1200, 4155550132, 123e4567-e89b-12d3-a456-426614174000",
    ] {
        assert_eq!(found(&[text(harmless)]), [""; 0], "in {harmless}");
    }
}

#[test]
fn parts_numbers_that_stand_together() {
    assert_eq!(
        found(&[text("020 7946 0123 020 7946 0456")]),
        ["phone 020 7946 0123", "phone 020 7946 0456"]
    );
    assert_eq!(
        found(&[text(
            "4111 1111 1111 1111 12/31, 415-555-0132/415-555-0199x12"
        )]),
        [
            "card 4111 1111 1111 1111",
            "phone 415-555-0132",
            "phone 415-555-0199"
        ]
    );
}

#[test]
fn a_label_tells_what_bare_digits_are() {
    assert_eq!(found(&[text("Phone number: 5550132")]), ["phone 5550132"]);
    assert_eq!(found(&[text("SSN"), text("078051120")]), ["ssn 078051120"]);
    assert_eq!(found(&[text("Order"), text("4111111111111111")]), [""; 0]);
    let field = Node::new("textbox", "Daytime")
        .with_attr("type", "tel")
        .with_value("4155550132");
    assert_eq!(found(&[field]), ["phone 4155550132"]);
}

#[test]
fn looks_into_links() {
    let link = |href| Node::new("link", "More").with_attr("href", href);
    let links = [
        link("mailto:ida@example.com?subject=Hi"),
        link("tel:4155550132"),
        link("https://example.com/?to=ida%40example.com&id=7"),
        link("https://example.com/photos/4111111111111111"),
    ];
    assert_eq!(
        found(&links),
        [
            "email ida@example.com",
            "phone 4155550132",
            "email ida%40example.com"
        ]
    );
}

#[test]
fn follows_its_settings() {
    let nodes = [text("help@Example.com, ida@example.org, 078-05-1120")];
    let settings = Settings {
        kinds: vec![Kind::Email],
        allow: vec!["@example.com".into()],
    };
    assert_eq!(found_with(&settings, &nodes), ["email ida@example.org"]);
}

#[test]
fn a_flood_is_all_covered_by_few_findings() {
    let all = found(&[text(&"a@example.com ".repeat(3 * MAX_PER_FIELD))]);
    assert_eq!(all.len(), MAX_PER_FIELD);
    assert_eq!(all.concat().matches('@').count(), 3 * MAX_PER_FIELD);
}

#[test]
fn any_mix_of_pieces_gives_ranges_within_the_text() {
    let pieces = [
        "@", "%40", "a.bc", "é", "日", " ", "+", "(", "-", ".", "4111", "0", "NO93", "tel:",
    ];
    let mut seed = 1_u64;
    let mut piece = || {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        pieces[(seed >> 33) as usize % pieces.len()]
    };
    for _ in 0..5000 {
        let mix: String = (0..16).map(|_| piece()).collect();
        let mut last = 0;
        for (_, at) in scan::scan(&mix, Cue::None) {
            assert!(
                last <= at.start && at.start < at.end && mix.get(at.clone()).is_some(),
                "{mix}"
            );
            last = at.end;
        }
    }
}
