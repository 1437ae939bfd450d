//! A distiller made with the stock Extism kit and plain JSON. It shows a page's controls and headings.

use extism_pdk::{FnResult, Json, plugin_fn};
use serde::Deserialize;
use serde_json::{Value, json};

// The part of the request that is read here. The host leaves out what is empty.

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    settings: Settings,
    page: Page,
    budget: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    roles: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Page {
    nodes: Option<Vec<Node>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    r#ref: String,
    role: String,
    name: String,
    states: Vec<String>,
}

#[plugin_fn]
pub fn harness_manifest() -> FnResult<Value> {
    Ok(json!({
        "contract": 1,
        "encoding": "json",
        "strategies": [{
            "role": "distill",
            "name": "stock-extism",
            "summary": "Shows the controls and headings.",
            "settings": { "roles": ["heading"] },
        }],
    }))
}

#[plugin_fn]
pub fn harness_distill(Json(request): Json<Request>) -> FnResult<Value> {
    let shown = |node: &&Node| {
        let is = |state| node.states.iter().any(|held| held == state);
        !is("unseen") && (is("interactive") || request.settings.roles.contains(&node.role))
    };
    // Debug quotes a name on one line, so that it cannot pose as a line of the view.
    let line = |node: &Node| format!("{} {} {:?}", node.r#ref, node.role, node.name.trim());
    let mut lines: Vec<_> = request
        .page
        .nodes
        .iter()
        .flatten()
        .filter(shown)
        .map(line)
        .collect();

    let mut omissions = Vec::new();
    if request.budget > 0 && fitting(&lines, request.budget) < lines.len() {
        let note = "(more left out)";
        let room = request.budget.checked_sub(most_tokens(note));
        let count = lines.drain(fitting(&lines, room.unwrap_or(0))..).count();
        lines.extend(room.map(|_| note.into()));
        omissions.push(json!({ "what": "elements", "count": count }));
    }
    Ok(json!({ "text": lines.join("\n"), "omissions": omissions }))
}

/// How many of the first lines fit in the budget.
fn fitting(lines: &[String], budget: usize) -> usize {
    let mut spent = 0;
    let fits = |line: &&String| {
        spent += most_tokens(line);
        spent <= budget
    };
    lines.iter().take_while(fits).count()
}

/// Never less than the contract's count of a line, and shorter to write. Weights are in eighths.
fn most_tokens(line: &str) -> usize {
    let mut last = b' ';
    let weigh = |byte: u8| match (std::mem::replace(&mut last, byte), byte) {
        (b' ', b'0'..=b'9') => 16,
        (_, b' ') => 4,
        (b'0'..=b'9', _) | (_, b'j' | b'k' | b'q' | b'x' | b'z') => 8,
        (_, b'a'..=b'z') => 2,
        _ => 8,
    };
    1 + line.bytes().map(weigh).sum::<usize>() / 8
}
