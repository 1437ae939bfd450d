//! A function with its entry in the manifest.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::packed::Frame;
use crate::{Ask, Json, ManifestEntry, Page, Result, Role, json};

/// The request of any role.
pub trait Request: DeserializeOwned {
    /// The role that gets this request.
    const ROLE: Role;
    /// What that role answers with.
    type Reply: Reply;

    #[doc(hidden)]
    fn set_pages(&mut self, page: Option<Page>, before: Option<Page>);
}

/// The reply of any role.
pub trait Reply: Serialize + Default {
    #[doc(hidden)]
    fn set_ask(&mut self, ask: Ask);
}

/// The settings of a strategy that has none.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct NoSettings {}

/// One way to fill a role, ready for [`export!`](crate::export).
pub struct Strategy {
    pub(crate) entry: ManifestEntry,
    pub(crate) defaults: fn() -> Result<Json>,
    pub(crate) run: Box<Run>,
}

/// Takes a request and the settings in it, and gives the reply's JSON.
type Run = dyn Fn(Frame, &Json) -> Result<String>;

impl Strategy {
    /// Names a function. The type of its request says which role it fills. The fields of `S` are
    /// the strategy's settings, and `S::default()` has their defaults.
    pub fn new<R, S>(name: &str, decide: impl Fn(&R, &S) -> Result<R::Reply> + 'static) -> Self
    where
        R: Request,
        S: Default + Serialize + DeserializeOwned,
    {
        Self {
            entry: ManifestEntry {
                role: R::ROLE,
                name: name.into(),
                ..Default::default()
            },
            defaults: || Json::new(&S::default()),
            run: Box::new(move |frame, given| {
                let mut request: R =
                    serde_json::from_slice(frame.request).map_err(|e| format!("request: {e}"))?;
                request.set_pages(frame.page, frame.before);
                let settings = settings(given).map_err(|e| format!("settings: {e}"))?;
                json::encode(&decide(&request, &settings)?)
            }),
        }
    }

    /// Says in a line what the strategy does.
    pub fn summary(mut self, summary: &str) -> Self {
        self.entry.summary = summary.into();
        self
    }

    /// Declares that the strategy may ask a model. The user must still grant it.
    pub fn model(mut self) -> Self {
        self.entry.model = true;
        self
    }

    /// Has the whole page sent with every request, which saves an [`ask_page`](crate::ask_page).
    pub fn whole_page(mut self) -> Self {
        self.entry.whole_page = true;
        self
    }

    /// Has a planner shown the goal before anything is done, so that it can refuse it.
    pub fn preflight(mut self) -> Self {
        self.entry.preflight = true;
        self
    }

    /// Has a distiller sent the run's steps so far.
    pub fn history(mut self) -> Self {
        self.entry.history = true;
        self
    }

    /// Has the host keep the view and a screenshot after each step, for a judge or a planner to ask for.
    pub fn observations(mut self) -> Self {
        self.entry.observations = true;
        self
    }

    /// Has the host leave out bulky fields that are never read: "view", "tools" or "previous".
    pub fn omit(mut self, fields: &[&str]) -> Self {
        self.entry.omit = fields.iter().map(ToString::to_string).collect();
        self
    }
}

fn settings<S: Default + Serialize + DeserializeOwned>(given: &Json) -> Result<S> {
    let mut settings = serde_json::to_value(S::default())?;
    overlay(&mut settings, given.parse()?);
    Ok(serde_json::from_value(settings)?)
}

/// A table that sets only some of its keys keeps the defaults of the rest.
fn overlay(base: &mut Value, given: Value) {
    match (base, given) {
        (_, Value::Null) => {}
        (Value::Object(base), Value::Object(given)) => {
            for (key, value) in given {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, given) => *base = given,
    }
}
