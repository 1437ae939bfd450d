//! This plugin settles: it says when the page has finished reacting to an action.

use harness_plugin::*;
use serde::{Deserialize, Serialize};

/// Users set these under `[plugins.settle.my-plugin]` in harness.toml.
#[derive(Serialize, Deserialize)]
struct Settings {
    /// The time between two looks.
    poll_ms: usize,
    /// The whole wait.
    limit_ms: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            poll_ms: 50,
            limit_ms: 5000,
        }
    }
}

/// Waits until the page is loaded, and what the action started is finished.
fn settle(request: &SettleRequest, settings: &Settings) -> Result<SettleReply> {
    // A plugin has no clock: the time is in the signals.
    let signals = &request.signals;
    let mut reply = SettleReply::default();
    match pending(signals) {
        None => reply.status = SettleStatus::Settled,
        Some(what) if signals.elapsed_ms >= settings.limit_ms => {
            reply.status = SettleStatus::GaveUp;
            reply.reason = format!("still waiting for {what}");
        }
        Some(what) => {
            log!("waiting for {what} at {} ms", signals.elapsed_ms);
            reply.status = SettleStatus::Wait;
            reply.wait_ms = settings.poll_ms;
            reply.or_signal = true; // ends the wait as soon as some work finishes
        }
    }
    Ok(reply)
}

fn pending(signals: &Signals) -> Option<String> {
    if signals.load != "complete" || signals.busy || signals.reacting {
        return Some("the page".into());
    }
    // What repeats is a poll or a clock, and may never end.
    let work = signals.work.iter().find(|work| work.repeats == 0)?;
    Some(format!("the page's {}", work.kind))
}

export!(Strategy::new("my-plugin", settle).summary("Waits for the work that the action started."),);

#[cfg(test)]
mod tests {
    use super::*;

    fn status(elapsed_ms: usize, work: Vec<Work>) -> SettleStatus {
        let signals = Signals {
            elapsed_ms,
            load: "complete".into(),
            work,
            ..Default::default()
        };
        let request = SettleRequest {
            signals,
            ..Default::default()
        };
        settle(&request, &Settings::default()).unwrap().status
    }

    #[test]
    fn waits_for_a_request_but_not_for_ever() {
        let fetch = Work {
            kind: WorkKind::Request,
            ..Default::default()
        };
        assert_eq!(status(10, vec![]), SettleStatus::Settled);
        assert_eq!(status(10, vec![fetch.clone()]), SettleStatus::Wait);
        assert_eq!(status(5000, vec![fetch]), SettleStatus::GaveUp);
    }
}
