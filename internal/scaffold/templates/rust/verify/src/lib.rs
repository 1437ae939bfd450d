//! This plugin verifies an action: it says what came of it.

use std::collections::BTreeMap;

use harness_plugin::*;
use serde::{Deserialize, Serialize};

/// Users set these under `[plugins.verify.my-plugin]` in harness.toml.
#[derive(Serialize, Deserialize)]
struct Settings {
    /// How many changes are listed.
    max_changes: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_changes: 10 }
    }
}

/// Lists the nodes that came, changed or went.
fn verify(request: &VerifyRequest, settings: &Settings) -> Result<VerifyReply> {
    // Both pages hold only the part that differs, with its ancestors.
    let before = request
        .before
        .as_ref()
        .ok_or("there is no page from before the action")?;
    let mut changes = compare(before, request.page()?);
    log!("{} changes after {}", changes.len(), request.action.kind);

    let idle = changes.is_empty() && !request.activity.scrolled;
    let effect = if idle {
        Effect::NoEffect
    } else {
        Effect::Changed
    };
    changes.truncate(settings.max_changes);
    Ok(VerifyReply {
        effect,
        changes,
        ..Default::default()
    })
}

fn compare(before: &Page, after: &Page) -> Vec<String> {
    if before.document != after.document || before.url != after.url {
        return vec![format!("now at {}", quote(&after.url))];
    }
    let mut old: BTreeMap<_, _> = before.nodes.iter().map(|node| (node.r#ref, node)).collect();
    let mut changes = Vec::new();
    for node in &after.nodes {
        match old.remove(&node.r#ref) {
            Some(was) if same(was, node) => {}
            Some(_) => changes.push(format!("~ {} {}", node.r#ref, node.label())),
            None => changes.push(format!("+ {} {}", node.r#ref, node.label())),
        }
    }
    changes.extend(old.values().map(|gone| format!("- {}", gone.label())));
    changes
}

/// The focus does not count, since a click moves it even when it does nothing.
fn same(a: &Node, b: &Node) -> bool {
    let states = |node: &Node| node.states | States::FOCUSED;
    a.name == b.name && a.value == b.value && states(a) == states(b)
}

export!(Strategy::new("my-plugin", verify).summary("Lists the nodes that changed."),);

#[cfg(test)]
mod tests {
    use super::*;

    fn click_leaves(states: States) -> VerifyReply {
        let page = |states| {
            let mut page = Page::new("https://example.com/", "Order");
            page.add(0, Node::new("checkbox", "Gift").with(states));
            Some(page)
        };
        let (before, page) = (page(States::default()), page(states));
        let request = VerifyRequest {
            before,
            page,
            ..Default::default()
        };
        verify(&request, &Settings::default()).unwrap()
    }

    #[test]
    fn a_tick_is_a_change_and_the_focus_is_not() {
        assert_eq!(
            click_leaves(States::CHECKED).changes,
            [r#"~ @e2 checkbox "Gift""#]
        );
        assert_eq!(click_leaves(States::FOCUSED).effect, Effect::NoEffect);
    }
}
