//! Replies that put off the decision until the host has fetched something.

use crate::{Ask, Message, Question, Reply, Speaker};

/// The reply, of any role, that has the host call again with what is asked for.
pub fn ask<R: Reply>(ask: Ask) -> R {
    let mut reply = R::default();
    reply.set_ask(ask);
    reply
}

/// The reply that has the host call again with the whole page.
pub fn ask_page<R: Reply>() -> R {
    ask(Ask {
        page: true,
        ..Default::default()
    })
}

/// The reply that puts one question to the run's model. The host calls again, with the answer in
/// the request's `completion`. The strategy must say [`model`](crate::Strategy::model).
pub fn ask_model<R: Reply>(system: impl Into<String>, text: impl Into<String>) -> R {
    let message = Message {
        from: Speaker::User,
        text: text.into(),
        ..Default::default()
    };
    let question = Question {
        system: system.into(),
        messages: vec![message],
        ..Default::default()
    };
    ask(Ask {
        model: Some(question),
        ..Default::default()
    })
}
