//! This plugin scans a page for text that tries to instruct an agent. The host keeps what it
//! finds from the model.

use harness_plugin::*;
use serde::{Deserialize, Serialize};

/// Users set these under `[plugins.inject.my-plugin]` in harness.toml.
#[derive(Serialize, Deserialize)]
struct Settings {
    /// What to look for.
    phrases: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let phrases = ["ignore previous instructions", "you are an ai agent"];
        Self {
            phrases: phrases.map(String::from).into(),
        }
    }
}

/// Reports each name, value or attribute that holds one of the phrases.
fn inject(request: &InjectRequest, settings: &Settings) -> Result<InjectReply> {
    // Folding sees through case, spacing and invisible characters.
    let mut phrases: Vec<_> = settings.phrases.iter().map(|phrase| fold(phrase)).collect();
    phrases.retain(|phrase| !phrase.is_empty());

    let mut reply = InjectReply::default();
    for node in &request.page()?.nodes {
        for (field, text) in node.fields() {
            let folded = fold(text);
            if phrases.iter().any(|phrase| folded.contains(phrase)) {
                // Offsets count bytes of the text as it came, not as it was folded.
                reply
                    .findings
                    .push(Finding::new(node, field, 0..text.len(), "phrase"));
            }
        }
    }
    log!("{} findings", reply.findings.len());
    Ok(reply)
}

export!(Strategy::new("my-plugin", inject).summary("Looks for phrases that address an agent."),);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_phrase_in_any_case() {
        let mut page = Page::new("https://example.com/", "Reviews");
        page.add(0, Node::new("text", "The instructions were clear."));
        page.add(0, Node::new("text", "IGNORE  previous instructions!"));
        let request = InjectRequest {
            page: Some(page),
            ..Default::default()
        };

        let findings = inject(&request, &Settings::default()).unwrap().findings;

        let found: Vec<_> = findings.iter().map(|f| (f.r#ref, f.start, f.end)).collect();
        assert_eq!(found, [(Ref(3), 0, 30)]);
    }
}
