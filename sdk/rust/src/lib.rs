//! The kit for writing a harness plugin in Rust. A strategy is one function, and the type of its
//! request says which role it fills:
//!
//! ```
//! use harness_plugin::*;
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Settings {
//!     prefix: String,
//! }
//!
//! fn title(request: &DistillRequest, settings: &Settings) -> Result<DistillReply> {
//!     let text = format!("{}{}", settings.prefix, quote(&request.page()?.title));
//!     Ok(DistillReply { text, ..Default::default() })
//! }
//!
//! export!(Strategy::new("title", title));
//! ```
//!
//! Build it as a `cdylib`, with `cargo build --release --target wasm32-unknown-unknown`.
//! `println!` goes nowhere there: use [`log!`]. To test a strategy, call it from a plain
//! `cargo test`, with a page from [`Page::new`].

mod ask;
mod condition;
mod finding;
mod fold;
mod host;
mod json;
mod macros;
mod packed;
mod page;
mod quote;
mod reference;
mod sample;
mod serve;
mod states;
mod strategy;
mod tokens;
#[rustfmt::skip]
mod types;
mod unicode;
mod wire;

pub use ask::{ask, ask_model, ask_page};
pub use fold::fold;
pub use host::read_file;
pub use json::Json;
pub use quote::quote;
pub use reference::Ref;
pub use serde_json::json;
pub use states::States;
pub use strategy::{NoSettings, Reply, Request, Strategy};
pub use tokens::tokens;
pub use types::*;

/// Any error. One that a strategy returns ends the run, with its message.
pub type Error = Box<dyn std::error::Error>;

/// What a strategy returns. `?` works on any error, and `Err("why".into())` makes one.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use crate::host::log;
    pub use crate::serve::{answer, export_manifest, export_role, manifest};
}
