#!/bin/sh
# Measures bin/harness beside the peers, which it installs from npm. Arguments go to
# each of the rig's scripts, as in: bench/run.sh --only ours,agent-browser
set -eu
cd "$(dirname "$0")/.."
export HARNESS="$PWD/bin/harness"

bench/rig/setup.sh
echo '## Signup flow'
node bench/rig/flow.mjs "$@"
echo '## Large pages'
node bench/rig/pages.mjs --page library/stdtypes.html "$@"
echo '## Hard pages'
node bench/rig/cases.mjs bench/hard-pages/cases "$@"
echo '## Time in plugins, and growth with the page'
go test -p 1 -run '^$' -bench . ./host ./internal/browser/hardpages
