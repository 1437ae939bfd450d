package record

import "slices"

// WithoutSecrets returns s with each text that [Record.Secret] was given replaced.
func (r *Record) WithoutSecrets(s string) string {
	secrets := replacer{slices.DeleteFunc(slices.Clone(r.stored.rules), func(rule rule) bool { return rule.with == ServedHost })}
	return secrets.replace(s)
}
