#!/bin/sh
# Leaves a Rust toolchain for plugins at .tools/rust/bin: cargo, rustc, clippy and
# rustfmt, with the standard library for wasm. Put that folder first on PATH.
#
# It is the machine's own toolchain if that has what is needed, or rustup can add
# it. Otherwise it is conda-forge's, in a cache that all checkouts share.
set -eu

RUST=1.96.0
TARGET=wasm32-unknown-unknown
PROGRAMS="cargo rustc rustdoc cargo-clippy clippy-driver cargo-fmt rustfmt"

bin=$(cd "$(dirname "$0")/.." && pwd)/.tools/rust/bin
cached=${XDG_CACHE_HOME:-$HOME/.cache}/harness-dev/rust-$RUST

have() { command -v "$1" >/dev/null 2>&1; }
say() { echo "setup: $*" >&2; }
die() { say "$@"; exit 1; }

# suffices FOLDER runs the programs, since rustup has a stub for each one that is missing.
suffices() {
	for program in $PROGRAMS; do
		PATH=$1:$PATH "$1/$program" --version >/dev/null 2>&1 || return 1
	done
	[ -d "$("$1/rustc" --print target-libdir --target $TARGET)" ]
}

# use FOLDER links only Rust's programs, so that nothing else there gets onto PATH.
use() {
	mkdir -p "$bin"
	for program in $PROGRAMS; do ln -sfn "$1/$program" "$bin/$program"; done
	exit 0
}

add_with_rustup() {
	have rustup && rustup target add $TARGET >/dev/null 2>&1 && rustup component add clippy rustfmt >/dev/null 2>&1
}

# A download is published by one link, so that one which is cut short does no harm.
fetch_from_conda() {
	say "fetching Rust $RUST from conda-forge"
	mkdir -p "$(dirname "$cached")"
	stage=$(mktemp -d "$cached.XXXXXX")
	trap 'rm -rf "$stage"' EXIT
	micromamba create --quiet --yes --prefix "$stage/env" --override-channels --channel conda-forge \
		"rust=$RUST" "rust-std-$TARGET=$RUST" >&2
	suffices "$stage/env/bin" || die "conda-forge's Rust $RUST does not run here; install Rust with rustup, then try again"
	ln -sfn "$stage/env" "$cached"
	trap - EXIT
}

if suffices "$bin"; then exit 0; fi
rm -rf "$bin" # so that PATH cannot lead back to it

own=$(dirname "$(command -v cargo || echo /nowhere/cargo)")
if suffices "$own"; then use "$own"; fi
if suffices "$cached/bin"; then use "$cached/bin"; fi
if add_with_rustup && suffices "$own"; then use "$own"; fi
have micromamba || die "Rust for wasm is missing. Install rustup, then run: rustup target add $TARGET && rustup component add clippy rustfmt. Or install micromamba, and try again."
fetch_from_conda
use "$cached/bin"
