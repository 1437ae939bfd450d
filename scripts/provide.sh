# shellcheck shell=sh
# What the set-up scripts share. They read it with the dot command.

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
cache=${XDG_CACHE_HOME:-$HOME/.cache}/harness-dev

have() { command -v "$1" >/dev/null 2>&1; }
say() { echo "setup: $*" >&2; }
die() { say "$@"; exit 1; }

# provide NAME VERSION FETCH... links .tools/NAME. A download is published by
# one link, so that one which is cut short or races another does no harm.
provide() {
	name=$1 entry=$cache/$1-$2
	shift 2
	if [ -d "$tools/$name" ] && [ ! -L "$tools/$name" ]; then return; fi # put there by hand
	mkdir -p "$cache" "$tools"
	if [ ! -d "$entry" ]; then
		say "fetching $name"
		stage=$(mktemp -d "$entry.XXXXXX")
		trap 'rm -rf "$stage"' EXIT
		(cd "$stage" || exit; "$@")
		if [ ! -d "$entry" ]; then
			ln -sfn "$stage/package" "$entry"
			stage=
		fi
		rm -rf "$stage"
	fi
	[ "$(readlink "$tools/$name")" = "$entry" ] || ln -sfn "$entry" "$tools/$name"
}
