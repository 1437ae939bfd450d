//! This plugin plans: it decides what to do next. The guard rules on each proposal.

use harness_plugin::*;
use serde::{Deserialize, Serialize};

/// Users set these under `[plugins.plan.my-plugin]` in harness.toml.
#[derive(Serialize, Deserialize)]
struct Settings {
    /// The role of what may be clicked.
    role: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            role: "link".into(),
        }
    }
}

/// Follows the link that the goal names, and answers with the new page's title. Each reply sets
/// exactly one of `calls`, `done`, `hand_off` and `give_up`, unless it asks for something.
fn plan(request: &PlanRequest, settings: &Settings) -> Result<PlanReply> {
    let mut reply = PlanReply::default();
    if let Some(step) = request.history.last() {
        match &step.failure {
            Some(failure) => reply.give_up = format!("{}: {}", failure.code, failure.message),
            None => {
                reply.done = Some(Done {
                    answer: request.title.clone(),
                    ..Default::default()
                })
            }
        }
        return Ok(reply);
    }
    // To get something, reply with an ask; the host calls again with it.
    // `ask_model` puts a question to a model in the same way.
    let Some(page) = &request.page else {
        return Ok(ask_page());
    };
    let goal = fold(&request.goal);
    let named = |node: &&Node| {
        let name = fold(&node.name);
        node.role == settings.role && !name.is_empty() && goal.contains(&name)
    };
    match page.nodes.iter().find(named) {
        Some(node) => {
            log!("the goal names {}", node.label());
            let arguments = Json::new(&json!({ "ref": node.r#ref }))?;
            reply.calls.push(ToolCall {
                name: "click".into(),
                arguments,
                ..Default::default()
            });
        }
        None => reply.give_up = format!("the goal names no {} on this page", settings.role),
    }
    Ok(reply)
}

export!(Strategy::new("my-plugin", plan).summary("Follows the link that the goal names."),);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asks_for_the_page_then_clicks_then_answers() {
        let settings = Settings::default();
        let mut request = PlanRequest {
            goal: "Open the prices".into(),
            ..Default::default()
        };
        assert_eq!(plan(&request, &settings).unwrap(), ask_page());

        let page = request
            .page
            .insert(Page::new("https://example.com/", "Welcome"));
        page.add(0, Node::new("link", "About"));
        page.add(0, Node::new("link", "Prices"));
        let call = plan(&request, &settings).unwrap().calls.remove(0);
        assert_eq!(call.arguments.as_str(), r#"{"ref":"@e3"}"#);

        request.history.push(Step {
            call,
            ..Default::default()
        });
        request.title = "Our prices".into();
        let done = plan(&request, &settings).unwrap().done.unwrap();
        assert_eq!(done.answer, "Our prices");
    }
}
