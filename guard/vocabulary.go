package guard

// A phrase is a run of whole words, in lower case. One that begins with "^"
// counts only at the start of a name: "Post" is a verb, but not in "Next post".
type phrase = string

// vocabulary holds the words that mark a control as risky, gravest risk first.
var vocabulary = []struct {
	risk Risk
	// names are looked for in a control's name, and in its title if it has no name.
	names []phrase
	// icons are looked for, with names, in the icon and class of one that has no name.
	icons []phrase
	// symbols are looked for anywhere in a name that has no words.
	symbols string
}{
	{
		risk: RiskDestructive,
		names: []phrase{
			"delete", "remove", "permanently", "destroy", "wipe", "erase", "deactivate", "purge", "discard",
			"revoke", "terminate", "uninstall", "overwrite", "unpublish", "factory reset", "empty trash", "to trash",
			"close account", "close my account", "close your account", "close this account",
			"cancel account", "cancel order", "cancel subscription", "cancel my", "cancel booking",
		},
		icons:   []phrase{"trash", "trashcan", "bin", "garbage"},
		symbols: "🗑",
	},
	{
		risk: RiskPurchase,
		names: []phrase{
			"buy", "purchase", "pay", "checkout", "^check out", "subscribe", "donate", "transfer", "withdraw",
			"place order", "place my order", "place your order", "order now", "confirm order", "complete order",
			"submit order", "place bid", "book now", "confirm booking", "confirm payment", "submit payment",
			"make payment", "make a payment",
		},
		icons:   []phrase{"credit card"},
		symbols: "💳",
	},
	{
		risk: RiskAuth,
		names: []phrase{
			"sign in", "signin", "log in", "login", "log on", "sign out", "log out", "logout", "sign up", "signup",
			"^register", "create account", "create an account", "authorize", "authorise", "grant access",
			"allow access", "change password", "reset password",
		},
	},
	{
		risk:    RiskUpload,
		names:   []phrase{"upload", "^attach", "choose file", "choose files"},
		icons:   []phrase{"paperclip"},
		symbols: "📎",
	},
	{
		risk:  RiskMessage,
		names: []phrase{"send", "resend", "publish", "^post", "^reply", "^tweet", "^invite", "add comment"},
		icons: []phrase{"paper plane"},
	},
}

// harmless holds the phrases in which a risky word does not count.
var harmless = []phrase{"remove filter", "remove filters", "remove all filters", "purchase history"}

// credentials holds the words that mark an argument's key as a credential's.
var credentials = []phrase{
	"password", "passcode", "token", "secret", "api key", "apikey", "auth", "authorization",
	"otp", "ssn", "card", "credit", "cvv",
}
