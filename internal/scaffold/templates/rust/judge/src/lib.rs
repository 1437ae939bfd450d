//! This plugin judges a run: it decides whether the goal is reached.

use harness_plugin::*;
use serde::{Deserialize, Serialize};

/// Users set these under `[plugins.judge.my-plugin]` in harness.toml.
#[derive(Serialize, Deserialize)]
struct Settings {
    /// What a page says when it has failed.
    errors: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            errors: vec!["something went wrong".into(), "try again".into()],
        }
    }
}

/// Believes the planner, unless its expectations or the final page say otherwise.
fn judge(request: &JudgeRequest, settings: &Settings) -> Result<JudgeReply> {
    log!(
        "judging {} after {} steps",
        request.url,
        request.history.len()
    );
    let (verdict, reason) = match objection(&request.done, request.page()?, settings) {
        Some(reason) => (Verdict::Incomplete, reason),
        None => (Verdict::Complete, "the page shows no error".into()),
    };
    Ok(JudgeReply {
        verdict,
        reason,
        ..Default::default()
    })
}

fn objection(done: &Done, page: &Page, settings: &Settings) -> Option<String> {
    for expected in &done.expectations {
        if !expected.held
            || expected
                .r#final
                .as_ref()
                .is_some_and(|fact| !fact.holds(page))
        {
            return Some(format!("this does not hold: {}", expected.claim));
        }
    }
    let error = settings.errors.iter().find(|text| page.shows(text))?;
    Some(format!("the page says {}", quote(error)))
}

// `whole_page` has the host send the page with each request.
export!(
    Strategy::new("my-plugin", judge)
        .summary("Looks for errors on the final page.")
        .whole_page(),
);

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict_on(text: &str) -> Verdict {
        let mut page = Page::new("https://example.com/", "Order");
        page.add(0, Node::new("text", text));
        let request = JudgeRequest {
            page: Some(page),
            ..Default::default()
        };
        judge(&request, &Settings::default()).unwrap().verdict
    }

    #[test]
    fn an_error_on_the_page_is_no_success() {
        assert_eq!(verdict_on("Thank you!"), Verdict::Complete);
        assert_eq!(verdict_on("Something went wrong."), Verdict::Incomplete);
    }
}
