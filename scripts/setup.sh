#!/bin/sh
# Gets what the demo and the tests need, if it is missing.
#
#   scripts/setup.sh NAME...
#
# chromium, gcc, git, node, shellcheck and wasi-clang are installed with apt-get. The rest are downloaded into a
# cache that all checkouts share, and linked as .tools/NAME:
# golangci-lint, typescript, python-lint (ruff and mypy), rust, assemblyscript, registry, temporal, webarena (its evaluator), and the sites
# todomvc, swagger, python and miniwob.
set -eu

GOLANGCI_LINT=2.15.0
TYPESCRIPT=5.9.3
ASSEMBLYSCRIPT=0.28.20
WEBARENA=1.2.3
TODOMVC=0.1.1
SWAGGER_UI=5.36.0
MINIWOB=1.1.0
RUFF=0.14.0
MYPY=1.18.2
TEMPORAL=1.7.0

# shellcheck source=scripts/provide.sh
. "$(dirname "$0")/provide.sh"

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif have sudo; then
		sudo "$@"
	else
		die "there is no sudo; run this as root, then try again: $*"
	fi
}

# apt_install ADVICE PACKAGE... gives the advice where there is no apt-get.
apt_install() {
	have apt-get || die "$1"
	shift
	say "installing $*"
	as_root apt-get update -qq
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

need_chromium() {
	for program in "${HARNESS_BROWSER:-}" chromium chromium-browser google-chrome-stable google-chrome \
		microsoft-edge-stable microsoft-edge "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
		/Applications/Chromium.app/Contents/MacOS/Chromium "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"; do
		if [ -n "$program" ] && have "$program"; then return; fi
	done
	apt_install "install Chrome, Chromium or Edge (macOS: brew install --cask google-chrome; Fedora: sudo dnf install chromium), or set HARNESS_BROWSER to its path" \
		chromium fonts-liberation
}

# The race detector needs a C compiler.
need_gcc() {
	if have "$(go env CC)"; then return; fi
	apt_install "install a C compiler (macOS: xcode-select --install; Fedora: sudo dnf install gcc)" gcc libc6-dev
}

need_node() {
	if have node && have npm; then return; fi
	apt_install "install Node.js and npm (macOS: brew install node; Fedora: sudo dnf install nodejs npm)" nodejs npm
}

need_pip() {
	python3 -m pip --version >/dev/null 2>&1 || apt_install "install Python 3 with pip" python3-pip
}

# The crates are fetched here, so that the tests can build offline.
need_rust() {
	need_gcc
	"$root/scripts/setup-rust.sh"
	for crate in sdk/rust examples/plugins/stock-extism; do
		(
			cd "$root/$crate"
			PATH=$tools/rust/bin:$PATH
			cargo fetch --quiet --offline 2>/dev/null || cargo fetch --quiet
		)
	done
}

# Node looks for the compiler in node_modules, from a plugin's folder upwards.
need_assemblyscript() {
	need_node
	provide assemblyscript $ASSEMBLYSCRIPT fetch_assemblyscript
	[ -d "$root/node_modules/assemblyscript" ] || ln -sfn .tools/assemblyscript/node_modules "$root/node_modules"
}

# A program that is on the PATH is taken as it is, whatever its version.
need_temporal() {
	if have micromamba || ! have temporal; then
		provide temporal $TEMPORAL fetch_temporal
	elif [ ! -x "$tools/temporal/temporal" ]; then
		rm -f "$tools/temporal"
		mkdir -p "$tools/temporal"
		ln -s "$(command -v temporal)" "$tools/temporal/temporal"
	fi
}

# Each fetch_ function fills the current folder, and leaves what is wanted at ./package.

fetch_npm() {
	need_node
	npm pack --loglevel=error "$1" >/dev/null
	tar -xzf ./*.tgz
	rm ./*.tgz
	chmod -R u+rwX package
}

fetch_assemblyscript() {
	npm install --loglevel=error --no-audit --no-fund --prefix package "assemblyscript@$ASSEMBLYSCRIPT" >/dev/null
}

# The server is unpacked, not installed, so that no service starts.
fetch_registry() {
	have apt-get || die "the OCI registry comes from Debian's docker-registry; without apt-get, put that program in $tools/registry"
	apt-get download -qq docker-registry 2>/dev/null || { as_root apt-get update -qq && apt-get download -qq docker-registry; }
	dpkg-deb -x ./*.deb . && rm ./*.deb
	ln -s usr/bin package
}

fetch_temporal() {
	have micromamba || die "the Temporal CLI is missing. Put the program temporal on the PATH (macOS: brew install temporal), or install micromamba, which gets it from conda-forge. make test needs neither."
	micromamba create --quiet --yes --prefix "$PWD/env" --override-channels --channel conda-forge "temporalio-cli=$TEMPORAL" >/dev/null
	ln -s env/bin package
}

fetch_pip() {
	need_pip
	PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-compile --target package "$@"
}

fetch_linter() {
	mkdir package
	if have golangci-lint && [ "$(golangci-lint version --short 2>/dev/null)" = "$GOLANGCI_LINT" ]; then
		cp "$(command -v golangci-lint)" package/
	else
		GOBIN=$PWD/package go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$GOLANGCI_LINT"
	fi
}

# The manual is unpacked, not installed, since slim images drop /usr/share/doc.
fetch_python() {
	have apt-get || die "the Python manual comes from Debian's python3.11-doc; without apt-get, unpack the manual's HTML into $tools/python"
	download_python 2>/dev/null || { as_root apt-get update -qq && download_python; }
	for deb in ./*.deb; do dpkg-deb -x "$deb" . && rm "$deb"; done
	ln -s "$(dirname usr/share/doc/python3*[0-9]/html/search.html)" package
}

download_python() {
	manual=python3.11-doc
	if ! apt-cache show $manual 2>/dev/null | grep -q '^Filename:'; then
		manual=$(apt-cache depends python3-doc | sed -n 's/.*Depends: \(python3\.[0-9]*-doc\)$/\1/p')
	fi
	[ -n "$manual" ] && apt-get download -qq "$manual" libjs-jquery libjs-underscore libjs-sphinxdoc
}

[ $# -gt 0 ] || die "usage: $0 NAME...; the names are at its top"
for wanted; do
	case $wanted in
	chromium) need_chromium ;;
	gcc) need_gcc ;;
	git) have git || apt_install "install git" git ;;
	node) need_node ;;
	golangci-lint) provide golangci-lint $GOLANGCI_LINT fetch_linter ;;
	typescript) need_node; provide typescript $TYPESCRIPT fetch_npm typescript@$TYPESCRIPT ;;
	rust) need_rust ;;
	assemblyscript) need_assemblyscript ;;
	registry) provide registry debian fetch_registry ;;
	temporal) need_temporal ;;
	todomvc) provide todomvc $TODOMVC fetch_npm todomvc@$TODOMVC ;;
	swagger) provide swagger $SWAGGER_UI fetch_npm swagger-ui-dist@$SWAGGER_UI ;;
	miniwob) provide miniwob $MINIWOB fetch_pip --no-deps miniwob==$MINIWOB ;;
	webarena) provide webarena $WEBARENA fetch_pip webarena-verified==$WEBARENA ;;
	python-lint) need_pip; provide python-lint $RUFF-$MYPY fetch_pip ruff==$RUFF mypy==$MYPY ;;
	wasi-clang) { [ -d /usr/lib/wasm32-wasi ] && have wasm-ld-19; } || apt_install "the interpreters are built on Debian" clang-19 lld-19 llvm-19 wasi-libc libclang-rt-19-dev-wasm32 curl xz-utils ;;
	shellcheck) have shellcheck || apt_install "install ShellCheck (macOS: brew install shellcheck)" shellcheck ;;
	python) provide python debian fetch_python ;;
	*) die "there is no $wanted; the names are at the top of $0" ;;
	esac
done
