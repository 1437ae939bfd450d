//! This plugin distills a page: it makes the text that a model reads in its place.

use harness_plugin::*;
use serde::{Deserialize, Serialize};

/// Users set these under `[plugins.distill.my-plugin]` in harness.toml.
#[derive(Serialize, Deserialize)]
struct Settings {
    /// The roles that are shown besides the controls. Add "text" for all that can be read.
    roles: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            roles: vec!["heading".into()],
        }
    }
}

/// Shows the controls and headings, a line each, for as long as the budget lasts.
fn distill(request: &DistillRequest, settings: &Settings) -> Result<DistillReply> {
    let page = request.page()?;
    let nodes = match page.index(request.scope) {
        Some(top) => &page.nodes[top..page.end(top)],
        None => &page.nodes,
    };
    let search = fold(&request.search);
    let mut lines: Vec<String> = nodes
        .iter()
        .filter(|node| node.is(States::INTERACTIVE) || settings.roles.contains(&node.role))
        .filter(|node| !node.is(States::UNSEEN) && fold(&node.name).contains(&search))
        // A label quotes the name, so that a page's text cannot pose as a line of the view.
        .map(|node| format!("{} {}", node.r#ref, node.label()))
        .collect();
    log!("{} of {} nodes are worth a line", lines.len(), nodes.len());

    let mut reply = DistillReply::default();
    if request.budget > 0 && fitting(&lines, request.budget) < lines.len() {
        // The view says what it leaves out, and that line counts too.
        let note = "(more: use search or scope)";
        let room = request.budget.checked_sub(tokens(note));
        let count = lines.drain(fitting(&lines, room.unwrap_or(0))..).count();
        lines.extend(room.map(|_| note.into()));
        reply.omissions.push(Omission {
            what: "elements".into(),
            count,
            ..Default::default()
        });
    }
    reply.text = lines.join("\n");
    Ok(reply)
}

/// How many of the first lines fit in the budget.
fn fitting(lines: &[String], budget: usize) -> usize {
    let mut spent = 0;
    let fits = |line: &&String| {
        spent += tokens(line);
        spent <= budget
    };
    lines.iter().take_while(fits).count()
}

export!(Strategy::new("my-plugin", distill).summary("Shows the controls and headings."),);

#[cfg(test)]
mod tests {
    use super::*;

    fn view(buttons: usize, budget: usize) -> String {
        let mut page = Page::new("https://example.com/", "Welcome");
        page.add(0, Node::new("text", "It is free."));
        for _ in 0..buttons {
            page.add(0, Node::new("button", "Sign up").with(States::INTERACTIVE));
        }
        let request = DistillRequest {
            page: Some(page),
            budget,
            ..Default::default()
        };
        distill(&request, &Settings::default()).unwrap().text
    }

    #[test]
    fn shows_a_control_with_its_ref() {
        assert_eq!(view(1, 0), r#"@e3 button "Sign up""#);
    }

    #[test]
    fn keeps_the_budget() {
        assert!((1..100).all(|budget| tokens(&view(50, budget)) <= budget));
        assert!(view(50, 40).starts_with("@e3 ") && view(50, 40).ends_with("scope)"));
    }
}
