package main

import "testing"

func TestCompareOfAStudy(t *testing.T) {
	u, site := newUser(t), restaurant(t)
	u.write("harness.toml", `
[guard]
autonomy = "high_autonomy"
[arms.free]
[arms.tied.budget]
steps = 1
[[tasks]]
id = "name"
url = "`+site.URL+`"
goal = 'Type "Ida" into Guest name, check Quiet corner, read the first heading'
check = { answer_contains = ["Book a table"] }
`)
	u.run(exitOK, "eval", "--out", "s")
	u.run(exitOK, "compare", "s").says("tied against free", "-100.0 points", "failed   s/runs/tied/name/1", "do not tell tied from free")
	u.run(exitOK, "compare", "s", "tied", "free", "--json").says(`"better": 1`).object("comparisons")
	u.run(exitUsage, "compare", "s", "free", "tide").says("it has free, tied")
	output{t: t, stdout: u.read("s/report.html")}.says("Against free", "Episodes that flipped: 1", "Step 2", "The Lantern")
}
