//! The twin of ../go/main.go: it shows all that the kit decodes, encodes and computes, and
//! ../../vectors.json holds it to the same bytes.

use std::fmt::Write;

use harness_plugin::*;
use serde::{Deserialize, Serialize};

/// Takes the request's state as the reply to give, and gives it with the rest of the request,
/// pages included, as its state. Both pass through their types.
macro_rules! mirror {
    ($request:ty, $reply:ty) => {
        Strategy::new("mirror", |request: &$request, _: &NoSettings| {
            let mut seen = request.clone();
            let mut reply: $reply = std::mem::take(&mut seen.state).parse()?;
            reply.state = Json::new(&seen)?;
            Ok(reply)
        })
    };
}

/// Puts the kit's helpers to work on each node, and on each line of the goal.
fn text(request: &DistillRequest, _: &NoSettings) -> Result<DistillReply> {
    use ConditionType::*;

    let page = request.page()?;
    let mut out = String::new();
    for (i, node) in page.nodes.iter().enumerate() {
        writeln!(
            out,
            "{} {} index={} end={} interactive={} href={} text={}",
            node.r#ref,
            node.label(),
            page.index(node.r#ref).ok_or("a node is not on its page")?,
            page.end(i),
            node.is(States::INTERACTIVE),
            node.attr("href").unwrap_or_default(),
            quote(&page.text(i)),
        )?;
    }
    for line in request.goal.split('\n') {
        write!(
            out,
            "{} fold={} tokens={} shows={} holds=",
            quote(line),
            quote(&fold(line)),
            tokens(line),
            page.shows(line),
        )?;
        for r#type in [
            UrlEquals,
            UrlContains,
            TitleContains,
            TextContains,
            TextAbsent,
        ] {
            let condition = Condition {
                r#type,
                url: line.into(),
                text: line.into(),
            };
            write!(out, "{},", condition.holds(page))?;
        }
        out.push('\n');
    }
    write!(out, "tokens={}", tokens(&request.goal))?;
    Ok(DistillReply {
        text: out,
        ..Default::default()
    })
}

#[derive(Serialize, Deserialize)]
struct Settings {
    count: i64,
    name: String,
    on: bool,
    ratio: f64,
    words: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            count: 3,
            name: "plain".into(),
            on: false,
            ratio: 0.5,
            words: vec!["a".into(), "b".into()],
        }
    }
}

/// Does what its goal says, and otherwise shows its settings.
fn obey(request: &JudgeRequest, settings: &Settings) -> Result<JudgeReply> {
    match request.goal.as_str() {
        "model" => return Ok(ask_model("Be brief.", &request.title)),
        "page" => return Ok(ask_page()),
        "log" => log!("{}", request.title),
        "fail" => return Err(request.title.as_str().into()),
        "panic" => explode(&request.title),
        "read" => {
            let content = read_file(&request.title).unwrap_or("none".into());
            return Ok(JudgeReply {
                reason: String::from_utf8(content)?,
                ..Default::default()
            });
        }
        _ => {}
    }
    let Settings {
        count,
        name,
        on,
        ratio,
        words,
    } = settings;
    Ok(JudgeReply {
        verdict: Verdict::Complete,
        reason: format!("{count} {name} {on} {}", (ratio * 100.0) as i64),
        evidence: words.clone(),
        ..Default::default()
    })
}

#[inline(never)]
fn explode(message: &str) {
    panic!("{message}");
}

export!(
    mirror!(SettleRequest, SettleReply),
    mirror!(InjectRequest, InjectReply),
    mirror!(DistillRequest, DistillReply),
    mirror!(PlanRequest, PlanReply),
    mirror!(VerifyRequest, VerifyReply),
    mirror!(JudgeRequest, JudgeReply),
    Strategy::new("text", text),
    Strategy::new("obey", obey)
        .summary("Does what the goal says.")
        .model()
        .whole_page()
        .preflight()
        .omit(&["view"])
        .history()
        .observations(),
);
