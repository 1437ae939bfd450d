#!/bin/sh
# Runs the study beside this file against llama.cpp, and then again from the
# cache with the server stopped. It fails on a fault, or if the two differ.
#
#   SIZE=360M PORT=8391 THREADS=2 OUT=.harness/real-model/360M bench/model/run.sh [FLAGS OF eval]
#
# A run that is interrupted goes on where it was. Delete OUT to start afresh.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
size=${SIZE:-360M} port=${PORT:-8391} harness=${HARNESS:-$root/bin/harness}
model=SmolLM2-$size-Instruct
out=${OUT:-$root/.harness/real-model/$size}

die() { echo "real-model: $*" >&2; exit 1; }

# The server's own log tells that the port is its own, and not another program's.
start_server() {
	"$root/.tools/llama.cpp/bin/llama-server" --model "$root/.tools/$model/model.gguf" --alias "$model" \
		--host 127.0.0.1 --port "$port" --threads "${THREADS:-2}" --ctx-size 4096 --parallel 1 >"$out/server.log" 2>&1 &
	server=$!
	trap stop_server EXIT
	trap 'exit 130' INT TERM
	until grep -qs 'server is listening' "$out/server.log"; do
		kill -0 "$server" 2>/dev/null || die "llama-server has stopped; see $out/server.log, and set PORT if $port is taken"
		sleep 1
	done
}

# It has nothing to save, and on TERM in the middle of a reply it can hang.
stop_server() {
	trap - EXIT
	kill -KILL "$server" 2>/dev/null || return 0
	wait "$server" 2>/dev/null || true
}

"$root/scripts/setup-model.sh" "$size"
mkdir -p "$out"
out=$(cd "$out" && pwd)
rm -rf "$out/repeat" "$out/server.log"
ln -sfn "$root" "$out/root"
sed "s/@MODEL@/$model/; s/@PORT@/$port/" "$root/bench/model/harness.toml" >"$out/harness.toml"

start_server
"$harness" eval "$out/harness.toml" --out "$out/live" "$@"
stop_server
"$harness" eval "$out/harness.toml" --out "$out/repeat" "$@" >/dev/null
python3 "$root/bench/model/check.py" "$out/live" "$out/repeat"
