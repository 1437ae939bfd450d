//! Reading a page's tree.

use crate::{Node, Page, Rect, Ref, States, quote};

impl Rect {
    /// Whether the boxes touch.
    pub fn overlaps(&self, other: &Rect) -> bool {
        let reaches =
            |a: &Rect, b: &Rect| b.x <= a.x.saturating_add(a.w) && b.y <= a.y.saturating_add(a.h);
        reaches(self, other) && reaches(other, self)
    }
}

impl Node {
    /// Whether the node has any of the states.
    pub fn is(&self, states: States) -> bool {
        self.states.0 & states.0 != 0
    }

    /// An attribute's value, if the node has it.
    pub fn attr(&self, key: &str) -> Option<&str> {
        let attr = self.attrs.iter().find(|attr| attr.key == key)?;
        Some(&attr.value)
    }

    /// Describes the node by role and name: `button "Sign up"`.
    pub fn label(&self) -> String {
        match self.name.trim() {
            "" => self.role.clone(),
            name => format!("{} {}", self.role, quote(name)),
        }
    }

    /// The text that the node itself puts on screen, and the padding on each side of it.
    fn shown(&self) -> Option<(&str, &str)> {
        match (self.tag.as_str(), self.role.as_str()) {
            _ if self.is(States::UNSEEN) => None,
            (_, "text") => (!self.name.is_empty()).then_some((&self.name, "")),
            ("input", "button") => Some((&self.name, " ")),
            ("select", _) => Some((&self.value, " ")),
            _ => None,
        }
    }
}

impl Page {
    /// The position in `nodes` of the node with the ref.
    pub fn index(&self, wanted: Ref) -> Option<usize> {
        self.nodes.iter().position(|node| node.r#ref == wanted)
    }

    /// The position after the last descendant of the node at `index`.
    pub fn end(&self, index: usize) -> usize {
        let after = self.nodes.iter().skip(index + 1);
        index + 1 + after.take_while(|node| node.parent >= Some(index)).count()
    }

    /// What a person can read in the node at `index` and below, a line for each block. It leaves
    /// out what is unseen and what is typed into fields. With no such node, it is empty.
    pub fn text(&self, index: usize) -> String {
        self.marked_text(index, "")
    }

    /// The text, with a mark after what each node shows.
    pub(crate) fn marked_text(&self, index: usize, mark: &str) -> String {
        let mut text = String::new();
        let mut blocks = Vec::new(); // the open nodes that are not inline
        let mut break_line = false;
        let (mut at, end) = (index, self.end(index).min(self.nodes.len()));
        while at < end {
            let node = &self.nodes[at];
            while blocks.last().copied() > node.parent {
                blocks.pop();
                break_line = true;
            }
            if !node.is(States::INLINE) && node.role != "text" {
                blocks.push(at);
                break_line = true;
            }
            if node.is(States::EDITABLE) && at > index {
                at = self.end(at);
                continue;
            }
            if let Some((shown, padding)) = node.shown() {
                if break_line && !text.is_empty() {
                    text.push('\n');
                }
                text.extend([padding, shown, padding, mark]);
                break_line = false;
            }
            at += 1;
        }
        text.trim().into()
    }
}
