//! Pointing at the text of a node, for the inject role.

use std::ops::Range;

use crate::{Finding, Node};

impl Node {
    /// Each text of the node that a [`Finding`] can point at, after the name of its field.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = [("name", self.name.as_str()), ("value", self.value.as_str())];
        let own = own.into_iter().filter(|(_, text)| !text.is_empty());
        // The node's own name and value hide the attributes that go by the same names.
        let hiding = own.clone();
        let attrs = self
            .attrs
            .iter()
            .map(|attr| (attr.key.as_str(), attr.value.as_str()));
        own.chain(attrs.filter(move |(key, _)| hiding.clone().all(|(field, _)| field != *key)))
    }
}

impl Finding {
    /// A sure finding in these bytes of one of [`Node::fields`].
    pub fn new(node: &Node, field: &str, bytes: Range<usize>, kind: &str) -> Self {
        Self {
            r#ref: node.r#ref,
            field: field.into(),
            start: bytes.start as i64,
            end: bytes.end as i64,
            kind: kind.into(),
            score: 1.0,
            ..Default::default()
        }
    }
}
