package message

import "testing"

func TestWhatAMessageReports(t *testing.T) {
	for text, want := range map[string]struct{ anywhere, inAlert bool }{
		"Error: nothing was saved":                     {true, true},
		"Your changes could not be saved.":             {true, true},
		"Payment failed":                               {true, true},
		"Speichern fehlgeschlagen":                     {true, true},
		"The password must have 8 letters":             {false, true},
		"Your session has expired":                     {false, true},
		"Saved":                                        {false, false},
		"Imported 12 rows with no errors":              {false, false},
		"This cannot be undone":                        {false, false},
		"Account created. You must confirm the email.": {false, false},
		"Terrors of the deep":                          {false, false},
	} {
		if StatesError(text) != want.anywhere || ReportsError(text) != want.inAlert {
			t.Errorf("%q: got %t and %t, want %v", text, StatesError(text), ReportsError(text), want)
		}
	}
}

func TestAffirms(t *testing.T) {
	for text, want := range map[string]bool{
		"Saved": true, "Not bad. Saved": true, "Could not be saved\nDraft saved": true, "No need to worry about it as it is saved": true,
		"could not be saved": false, "It wasn't saved": false, "Nothing was saved": false, "Unsaved\nNot saved": false, "Gone": false,
	} {
		if Affirms(text, "Saved") != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
