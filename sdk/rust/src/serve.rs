//! The module's exports.

use serde::Deserialize;

use crate::packed::Frame;
use crate::{CONTRACT, Encoding, Json, Manifest, Result, Role, Strategy, host, json, quote};

/// Makes the crate a plugin with these strategies, of any roles. Use it once.
///
/// ```
/// # use harness_plugin::*;
/// # fn calm(_: &SettleRequest, _: &NoSettings) -> Result<SettleReply> { unreachable!() }
/// # fn strict(_: &JudgeRequest, _: &NoSettings) -> Result<JudgeReply> { unreachable!() }
/// export!(
///     Strategy::new("calm", calm),
///     Strategy::new("strict", strict).summary("Asks a model.").model(),
/// );
/// ```
#[macro_export]
macro_rules! export {
    ($($strategy:expr),+ $(,)?) => {
        const _: () = {
            fn harness_strategies() -> ::std::vec::Vec<$crate::Strategy> {
                ::std::vec![$($strategy),+]
            }

            #[unsafe(no_mangle)]
            extern "C" fn harness_manifest() -> i32 {
                $crate::__private::export_manifest(harness_strategies)
            }

            $crate::__export_roles! {
                harness_strategies,
                harness_settle Settle, harness_inject Inject, harness_distill Distill,
                harness_plan Plan, harness_verify Verify, harness_judge Judge
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __export_roles {
    ($strategies:ident, $($export:ident $role:ident),+) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $export() -> i32 {
            $crate::__private::export_role($strategies, $crate::Role::$role)
        }
    )+};
}

pub fn export_manifest(strategies: fn() -> Vec<Strategy>) -> i32 {
    host::respond(|| manifest(strategies()))
}

pub fn export_role(strategies: fn() -> Vec<Strategy>, role: Role) -> i32 {
    host::respond(|| answer(&strategies(), &role, &host::read_frame()?))
}

pub fn manifest(strategies: Vec<Strategy>) -> Result<String> {
    let mut entries = Vec::new();
    for Strategy {
        mut entry,
        defaults,
        ..
    } in strategies
    {
        entry.settings = defaults().map_err(|e| format!("settings of {}: {e}", entry.name))?;
        entries.push(entry);
    }
    json::encode(&Manifest {
        contract: CONTRACT,
        encoding: Encoding::Packed,
        strategies: entries,
    })
}

/// Replies to one frame. A failure is a reply too.
pub fn answer(strategies: &[Strategy], role: &Role, frame: &[u8]) -> Result<String> {
    dispatch(strategies, role, frame).or_else(|error| {
        // The host would take an empty message for success.
        let message = Some(error.to_string()).filter(|message| !message.is_empty());
        json::encode(&json!({ "error": message.as_deref().unwrap_or("an error with no message") }))
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    strategy: String,
    settings: Json,
}

fn dispatch(strategies: &[Strategy], role: &Role, frame: &[u8]) -> Result<String> {
    let frame = Frame::read(frame)?;
    let Envelope {
        strategy: name,
        settings,
    } = serde_json::from_slice(frame.request).map_err(|e| format!("request: {e}"))?;
    let strategy = strategies
        .iter()
        .find(|s| s.entry.role == *role && s.entry.name == name)
        .ok_or_else(|| format!("no {role} strategy is named {}", quote(&name)))?;
    (strategy.run)(frame, &settings)
}
