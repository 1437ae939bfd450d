#!/bin/sh
# Rebuilds python.zip or javascript.zip, in internal/interpreters, from pinned sources. It needs Debian, and for Python micromamba.
#
#   scripts/build-interpreter.sh python|javascript
#
# The sources are Debian's copies of the upstream releases, from the mirror that apt uses or from DEBIAN_MIRROR.
# If the mirror has dropped one, put the file in the folder that the error names.
set -eu

PYTHON=3.13.5 PYTHON_SHA256=93e583f243454e6e9e4588ca2c2662206ad961659863277afcdb96801647d640
QUICKJS=2025.04.26 QUICKJS_SHA256=ec81da5b3249ed648dbc7df4a1654988910e66a118d9b71cb63534216efcfbbe

# shellcheck source=scripts/provide.sh
. "$(dirname "$0")/provide.sh"
here=$root/internal/interpreters
work=$cache/interpreters
mkdir -p "$work"
cd "$work"
export SOURCE_DATE_EPOCH=0 PYTHONHASHSEED=0 PYTHONDONTWRITEBYTECODE=1

"$root/scripts/setup.sh" wasi-clang
CC="clang-19 --target=wasm32-wasi -mbulk-memory -mnontrapping-fptoint"

# unpack PATH SHA256 FOLDER unpacks a file of Debian's pool, once.
unpack() {
	file=${1##*/}
	[ ! -d "$3" ] || return 0
	# shellcheck disable=SC2016 # apt expands it
	mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' | grep -m1 '/debian/$')}
	[ -f "$file" ] || curl -fsSLO "${mirror%/}/pool/main/$1" || die "the mirror lacks $file; put it in $work"
	echo "$2  $file" | sha256sum --check --quiet || die "$work/$file is not the pinned source; delete it"
	mkdir "$3" && tar -xf "$file" -C "$3" --strip-components=1
}

# link OUT ARGUMENT... puts the stack first, so that its overflow is a trap.
link() {
	$CC -O2 -s -mexec-model=reactor -Wl,--stack-first,-z,stack-size=4194304,--compress-relocations -o "$@"
}

# licences FILE... prints those of the files, and of the C library that is linked in.
licences() {
	apt-get download -qq wasi-libc # since slim images drop /usr/share/doc
	dpkg-deb -x wasi-libc_*.deb libc
	rm wasi-libc_*.deb
	cp libc/usr/share/doc/wasi-libc/copyright wasi-libc
	for file in "$@" wasi-libc; do
		printf '==== %s ====\n\n' "$file"
		cat "$file"
		echo
	done
}

build_python() {
	source=python-$PYTHON
	unpack "p/python3.13/python3.13_$PYTHON.orig.tar.xz" $PYTHON_SHA256 $source
	# A cross build runs a Python of the same version.
	have micromamba || die "install micromamba, which gets the build's own Python from conda-forge"
	[ -d env ] || micromamba create --quiet --yes --prefix "$work/env" --override-channels --channel conda-forge "python=$PYTHON" >/dev/null
	PATH=$work/env/bin:$PATH
	mkdir -p $source/wasi/Modules
	(
		cd $source/wasi
		printf '*disabled*\n%s\n' "$(grep -v '^#' "$here/src/python-disabled.txt" | xargs)" >Modules/Setup.local
		[ -f Makefile ] || CONFIG_SITE=../Tools/wasm/config.site-wasm32-wasi ../configure --quiet \
			--host=wasm32-unknown-wasi --build="$(../config.guess)" --with-build-python=python3 --prefix=/ \
			--disable-test-modules --without-doc-strings --without-mimalloc --with-pymalloc --with-pkg-config=no \
			ac_cv_have_pthread_t=yes ac_cv_sizeof_pthread_t=4 CC="$CC" AR=llvm-ar-19 RANLIB=true READELF=true OPT='-DNDEBUG -O2 -w'
		make --quiet -j"$(nproc)" libpython3.13.a Modules/_hacl/libHacl_Hash_SHA2.a pybuilddir.txt
	)
	link python.wasm -DNDEBUG -I $source/Include -I $source/wasi "$here/src/python.c" $source/wasi/libpython3.13.a \
		$source/wasi/Modules/_hacl/libHacl_Hash_SHA2.a -lwasi-emulated-signal -lwasi-emulated-getpid -lwasi-emulated-process-clocks
	licences $source/LICENSE $source/Doc/license.rst >"$here/python-licences.txt"
	python3 "$here/src/pack.py" "$here/python.zip" python.wasm "$here/python-licences.txt" $source/Lib "$source/wasi/$(cat $source/wasi/pybuilddir.txt)"
}

build_javascript() {
	source=quickjs-$QUICKJS
	unpack "q/quickjs/quickjs_$QUICKJS.orig.tar.xz" $QUICKJS_SHA256 $source
	# WASI has no threads, setjmp or computed goto.
	sed -i '/^#define CONFIG_ATOMICS/d; /^#include <setjmp.h>/d; s/^#define DIRECT_DISPATCH .*/#define DIRECT_DISPATCH 0/' $source/quickjs.c $source/dtoa.c
	link javascript.wasm -w -DNDEBUG -D_GNU_SOURCE -DCONFIG_VERSION="\"$QUICKJS\"" -include malloc.h -fwrapv -I $source "$here/src/javascript.c" \
		$source/quickjs.c $source/cutils.c $source/libregexp.c $source/libunicode.c $source/dtoa.c
	licences $source/LICENSE >"$here/javascript-licences.txt"
	python3 "$here/src/pack.py" "$here/javascript.zip" javascript.wasm "$here/javascript-licences.txt"
}

case ${1:-} in
python) build_python ;;
javascript) build_javascript ;;
*) die "usage: $0 python|javascript" ;;
esac
