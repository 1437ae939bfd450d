//! What the generated types expand to.

/// Ties a role to its request and reply.
macro_rules! role {
    ($role:ident, $request:ident, $reply:ident) => {
        impl $request {
            /// The request's page, or an error that says how to get one.
            pub fn page(&self) -> crate::Result<&Page> {
                const ADVICE: &str = "the request has no page; reply with ask_page(), or \
                    export the strategy with .whole_page()";
                self.page.as_ref().ok_or_else(|| ADVICE.into())
            }
        }

        impl crate::Request for $request {
            const ROLE: Role = Role::$role;
            type Reply = $reply;

            fn set_pages(&mut self, page: Option<Page>, before: Option<Page>) {
                (self.page, self.before) = (page, before);
            }
        }

        impl crate::Reply for $reply {
            fn set_ask(&mut self, ask: Ask) {
                self.ask = Some(ask);
            }
        }
    };
}

/// Declares an enum that is a string in JSON, and to which a later contract may add.
macro_rules! open_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name {
            /// No value: the field is left out.
            #[default]
            Unset,
            $($(#[$about])* $variant,)*
            /// A value from a later contract.
            Other(String),
        }

        impl $name {
            /// The value as JSON has it.
            pub fn as_str(&self) -> &str {
                match self {
                    Self::Unset => "",
                    $(Self::$variant => $text,)*
                    Self::Other(text) => text,
                }
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                match text {
                    "" => Self::Unset,
                    $($text => Self::$variant,)*
                    _ => Self::Other(text.into()),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Ok(String::deserialize(from)?.as_str().into())
            }
        }
    };
}

/// Declares the states, each with its bit and its name in JSON.
macro_rules! states {
    ($($(#[$doc:meta])* $name:ident = $bit:literal, $text:literal;)*) => {
        impl States {
            $($(#[$doc])* pub const $name: Self = Self(1 << $bit);)*

            pub(crate) const NAMED: &[(Self, &str)] = &[$((Self::$name, $text)),*];
        }
    };
}

pub(crate) use {open_enum, role, states};
