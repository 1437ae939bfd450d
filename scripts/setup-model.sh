#!/bin/sh
# Gets llama.cpp and a small model for it, if they are missing.
#
#   scripts/setup-model.sh [135M|360M|1.7B]
#
# Both go into the cache that scripts/setup.sh uses, and are linked as
# .tools/llama.cpp and .tools/SmolLM2-SIZE-Instruct.
set -eu

LLAMA_CPP=9222
GGUF=0.19.0

# shellcheck source=scripts/provide.sh
. "$(dirname "$0")/provide.sh"

# Each fetch_ function fills the current folder, and leaves what is wanted at ./package.

fetch_llama() {
	command -v micromamba >/dev/null ||
		die "llama.cpp comes from conda-forge; install micromamba, or put llama-server in $tools/llama.cpp/bin"
	micromamba create --quiet --yes --prefix "$PWD/package" --override-channels --channel conda-forge "llama.cpp=$LLAMA_CPP=cpu*" >/dev/null
}

fetch_converter() {
	python3 -m venv package || die "install Python 3 with venv (Debian: python3-venv)"
	package/bin/pip install --quiet --disable-pip-version-check --no-compile "gguf==$GGUF" huggingface_hub
}

fetch_model() {
	"$tools/gguf/bin/python" -c '
import sys
from huggingface_hub import snapshot_download
snapshot_download(sys.argv[1], local_dir="source", allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"])
' "HuggingFaceTB/$1"
	mkdir package
	"$tools/gguf/bin/python" "$root/scripts/to-gguf.py" source package/model.gguf
	rm -r source
}

size=${1:-360M}
case $size in
135M | 360M | 1.7B) model=SmolLM2-$size-Instruct ;;
*) die "there is no model of size $size; use 135M, 360M or 1.7B" ;;
esac
provide llama.cpp $LLAMA_CPP fetch_llama
provide gguf $GGUF fetch_converter
provide "$model" q8 fetch_model "$model"
