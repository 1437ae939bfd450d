//! Building a page by hand, for a test.

use crate::{Attr, Node, Page, Ref, States};

impl Page {
    /// A page with only its root, which is `@e1` at index 0.
    ///
    /// ```
    /// # use harness_plugin::*;
    /// let mut page = Page::new("https://example.com/", "Welcome");
    /// let form = page.add(0, Node::new("form", ""));
    /// page.add(form, Node::new("text", "It is free."));
    /// page.add(form, Node::new("button", "Sign up").with(States::INTERACTIVE));
    /// assert!(page.shows("it is free"));
    /// ```
    pub fn new(url: &str, title: &str) -> Self {
        Self {
            url: url.into(),
            title: title.into(),
            tab: 1,
            document: 1,
            frames: vec![url.into()],
            nodes: vec![Node {
                r#ref: Ref(1),
                ..Node::new("document", title)
            }],
            ..Default::default()
        }
    }

    /// Adds a last child to the node at `parent`, gives it the next ref, and returns its index.
    ///
    /// # Panics
    ///
    /// If nodes are not added in document order.
    pub fn add(&mut self, parent: usize, node: Node) -> usize {
        let index = self.nodes.len();
        let mut open = std::iter::successors(index.checked_sub(1), |&i| self.nodes[i].parent);
        assert!(
            open.any(|i| i == parent),
            "add a node's children before its next sibling"
        );
        let r#ref = Ref(self.nodes[index - 1].r#ref.0 + 1);
        self.nodes.push(Node {
            r#ref,
            parent: Some(parent),
            ..node
        });
        index
    }
}

impl Node {
    /// A node for [`Page::add`]. A run of text has the role "text", and its text as its name.
    pub fn new(role: &str, name: &str) -> Self {
        Self {
            role: role.into(),
            name: name.into(),
            ..Default::default()
        }
    }

    /// Adds states.
    pub fn with(mut self, states: States) -> Self {
        self.states = self.states | states;
        self
    }

    /// Sets the value.
    pub fn with_value(mut self, value: &str) -> Self {
        self.value = value.into();
        self
    }

    /// Adds an attribute.
    pub fn with_attr(mut self, key: &str, value: &str) -> Self {
        self.attrs.push(Attr {
            key: key.into(),
            value: value.into(),
        });
        self
    }
}
