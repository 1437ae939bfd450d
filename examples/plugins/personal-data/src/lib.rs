//! Finds personal data on a page, so that the host keeps it from models.

mod cue;
mod email;
mod iban;
mod numbers;
mod scan;
#[cfg(test)]
mod tests;

use harness_plugin::*;
use serde::{Deserialize, Serialize};

use cue::Cue;
use scan::Kind;

#[derive(Serialize, Deserialize)]
struct Settings {
    kinds: Vec<Kind>,
    /// What is public: exact texts, or "@example.com" for all the addresses of a domain.
    allow: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            kinds: Kind::ALL.into(),
            allow: Vec::new(),
        }
    }
}

impl Settings {
    fn allows(&self, found: &str) -> bool {
        let domain = found.find('@').map_or(found, |at| &found[at..]);
        let is = |text: &str| {
            self.allow
                .iter()
                .any(|public| public.eq_ignore_ascii_case(text))
        };
        is(found) || is(domain)
    }
}

/// Past this many in one text, the last finding grows instead, to keep the reply within its limit.
const MAX_PER_FIELD: usize = 1000;

fn inject(request: &InjectRequest, settings: &Settings) -> Result<InjectReply> {
    let mut findings: Vec<Finding> = Vec::new();
    let mut last_text = ""; // the label of what follows, as a <dt> is of its <dd>
    for node in &request.page()?.nodes {
        for (field, text) in node.fields() {
            let mut found = scan::scan(text, Cue::of_field(node, field, last_text));
            found.retain(|(kind, at)| {
                settings.kinds.contains(kind) && !settings.allows(&text[at.clone()])
            });
            if let Some(end) = found
                .get(MAX_PER_FIELD..)
                .and_then(<[_]>::last)
                .map(|(_, at)| at.end)
            {
                found.truncate(MAX_PER_FIELD);
                found[MAX_PER_FIELD - 1].1.end = end;
            }
            for (kind, at) in found {
                findings.push(Finding {
                    private: true,
                    ..Finding::new(node, field, at, kind.name())
                });
            }
        }
        if node.role == "text" {
            last_text = &node.name;
        }
    }
    Ok(InjectReply {
        findings,
        ..Default::default()
    })
}

export!(
    Strategy::new("personal-data", inject)
        .summary("Withholds e-mail addresses, phone and card numbers, IBANs and US SSNs."),
);
