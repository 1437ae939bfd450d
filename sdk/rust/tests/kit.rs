//! What the golden vectors in ../testdata do not reach.

use harness_plugin::__private::answer;
use harness_plugin::*;
use serde::{Deserialize, Serialize};

fn sized(bytes: &[u8]) -> Vec<u8> {
    assert!(bytes.len() < 0x80, "the length takes more than one byte");
    [&[bytes.len() as u8], bytes].concat()
}

fn frame(request: &str, page: &[u8]) -> Vec<u8> {
    [sized(request.as_bytes()), sized(page), sized(b"")].concat()
}

/// A root with this name, and a child that many places after its parent.
fn packed_page(name: &[u8], up: u8) -> Vec<u8> {
    let node = |r#ref, up| sized(&[&[r#ref, up][..], &[0; 8], &sized(name), &[0, 0]].concat());
    [
        sized(&[0; 13]),
        vec![1],
        sized(b"text"),
        vec![2],
        node(1, 1),
        node(2, up),
    ]
    .concat()
}

fn show_text(frame: &[u8]) -> String {
    let show = Strategy::new("", |request: &DistillRequest, _: &NoSettings| {
        Ok(DistillReply {
            text: request.page()?.text(0),
            ..Default::default()
        })
    });
    answer(&[show], &Role::Distill, frame).unwrap()
}

#[test]
fn bytes_that_are_not_utf8_keep_their_offsets() {
    assert_eq!(
        show_text(&frame("{}", &packed_page(b"a\xe2\x80b", 1))),
        r#"{"text":"a??ba??b"}"#
    );
}

#[test]
fn a_parent_must_come_before_its_child() {
    for up in [0, 2, 3] {
        assert!(
            show_text(&frame("{}", &packed_page(b"a", up))).contains("corrupt"),
            "{up}"
        );
    }
}

#[test]
fn damage_to_a_frame_never_panics() {
    let whole = frame("{}", &packed_page(b"name", 1));
    for at in 0..whole.len() {
        assert!(show_text(&whole[..at]).starts_with(r#"{"error":"#));
        for byte in 0..=u8::MAX {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            assert!(show_text(&damaged).starts_with('{'));
        }
    }
}

#[test]
fn a_missing_page_says_how_to_get_one() {
    assert!(show_text(&frame("{}", b"")).contains("ask_page()"));
}

#[test]
fn an_error_with_no_message_is_still_an_error() {
    let fail = Strategy::new("", |_: &InjectRequest, _: &NoSettings| Err("".into()));
    let reply = answer(&[fail], &Role::Inject, &frame("{}", b"")).unwrap();
    assert_eq!(reply, r#"{"error":"an error with no message"}"#);
}

#[test]
fn a_table_in_the_settings_keeps_its_other_defaults() {
    #[derive(Default, Serialize, Deserialize)]
    struct Settings {
        area: Rect,
        limit: Option<u8>,
        name: String,
    }
    let show = Strategy::new("", |_: &JudgeRequest, settings: &Settings| {
        Ok(JudgeReply {
            state: Json::new(settings)?,
            ..Default::default()
        })
    });
    let request = frame(r#"{"settings":{"area":{"w":5},"limit":2}}"#, b"");
    assert_eq!(
        answer(&[show], &Role::Judge, &request).unwrap(),
        r#"{"state":{"area":{"x":0,"y":0,"w":5,"h":0},"limit":2,"name":""}}"#
    );
}

#[test]
fn floats_are_written_as_go_writes_them() {
    let floats = [0.0, 2.0, -0.25, 1e-6, 1.5e-7, 1e20, 1e21, -1.5e300];
    assert_eq!(
        Json::new(&floats).unwrap().as_str(),
        "[0,2,-0.25,0.000001,1.5e-7,100000000000000000000,1e+21,-1.5e+300]"
    );
}

#[test]
fn refs_are_read_as_the_host_reads_them() {
    assert_eq!(" @e3 ".parse(), Ok(Ref(3)));
    assert_eq!("e12".parse(), Ok(Ref(12)));
    for text in ["", "3", "@e0", "@e+1", "@e-1", "@@e1", "@e4294967296"] {
        assert!(text.parse::<Ref>().is_err(), "{text}");
    }
}

#[test]
fn a_nodes_own_fields_hide_attributes() {
    let node = Node::new("textbox", "Guest")
        .with_attr("name", "guest")
        .with_attr("value", "7");
    assert_eq!(
        node.fields().collect::<Vec<_>>(),
        [("name", "Guest"), ("value", "7")]
    );
}

#[test]
fn a_page_with_no_nodes_has_no_text() {
    assert_eq!(Page::default().text(0), "");
    assert!(!Page::default().shows(""));
}

#[test]
#[should_panic(expected = "children before its next sibling")]
fn a_sample_page_is_built_in_document_order() {
    let mut page = Page::new("", "");
    let first = page.add(0, Node::new("list", ""));
    page.add(0, Node::new("list", ""));
    page.add(first, Node::new("listitem", ""));
}
